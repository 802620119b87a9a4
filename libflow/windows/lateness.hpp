#pragma once

#include <string>

#include "libflow/time/duration_text.hpp"
#include "libflow/windows/window.hpp"

namespace flow {

/// How long a window outlives the watermark that completes it.
struct Lateness {
  Duration allowed{};
  /// Fire once, when the lateness has passed, instead of on time and again for each late record.
  bool final_only = false;

  /// A watermark here discards the window.
  constexpr Timestamp expiry(const Window& window) const { return window.last() + revisable_for(); }
  constexpr bool expired(const Window& window, Timestamp watermark) const { return expiry(window) <= watermark; }
  /// For a record that has no window left, or falls between windows: whether it goes to the late output.
  constexpr bool is_late(Timestamp time, Timestamp watermark) const { return time + revisable_for() <= watermark; }

  constexpr Duration revisable_for() const { return final_only ? Duration(0) : allowed; }
  /// How long after its end a window first fires.
  constexpr Duration lag() const { return allowed - revisable_for(); }

  /// What stored windows depend on: which of them have fired.
  std::string describe() const { return final_only ? " that fire " + to_string(allowed) + " late" : ""; }

  /// The watermark that the window operator goes by, and passes on. Firing only once is the same as running behind by
  /// the lateness, which also keeps those results on time for the next operator.
  constexpr Timestamp effective(Timestamp watermark) const {
    return final_only && watermark != Timestamp::max() ? watermark - allowed : watermark;
  }
};

}  // namespace flow
