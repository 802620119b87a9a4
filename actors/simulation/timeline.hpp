#pragma once

#include <string>
#include <string_view>

#include <fmt/core.h>

#include "libflow/platform/environment.hpp"
#include "libflow/simulation/incident.hpp"

namespace flow {

/// The story of one run, in virtual time.
class Timeline {
 public:
  explicit Timeline(const Clock& clock) : clock_(clock) {}

  /// Keeps the first line only, so an error loses its advice.
  void add(std::string_view event) {
    text_ += fmt::format("{:>13}  {}\n", in_seconds(clock_.elapsed()), event.substr(0, event.find('\n')));
  }

  const std::string& text() const { return text_; }

 private:
  const Clock& clock_;
  std::string text_;
};

}  // namespace flow
