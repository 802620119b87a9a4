#pragma once

#include <memory>
#include <string>

#include "libflow/sql/data/value.hpp"

namespace flow::sql {

/// What a kernel has made of a pattern, which is nearly always the same for the next row. A copy starts empty.
template <class Compiled>
class LastCompiled {
 public:
  LastCompiled() = default;
  LastCompiled(const LastCompiled&) {}
  LastCompiled& operator=(const LastCompiled&) = delete;
  ~LastCompiled() = default;

  /// `Compiled` is made of the pattern and the `settings`, which never change.
  Compiled& operator()(Text pattern, const auto&... settings) {
    if (!compiled_ || pattern != pattern_) {
      compiled_ = std::make_unique<Compiled>(pattern, settings...);
      pattern_ = pattern;
    }
    return *compiled_;
  }

 private:
  std::string pattern_;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace flow::sql
