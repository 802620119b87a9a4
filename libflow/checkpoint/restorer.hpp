#pragma once

#include <deque>
#include <optional>

#include "libflow/runtime/operator.hpp"
#include "libflow/state/key_hash.hpp"

namespace flow {

/// Gives an operator the keyed state that it takes over, a key group at a time.
///
/// The subtasks that wrote it may have stood at different watermarks. Their states are loaded lowest first, with the
/// operator advanced to each one's watermark before, so that every window fires exactly once.
class Restorer {
 public:
  Restorer() = default;
  /// Throws an `Error` if the state does not fit the operator.
  Restorer(const Restore& restore, const StateShape& shape, std::uint32_t subtask, std::uint32_t parallelism);

  bool done() const { return parts_.empty(); }
  /// Where the operator will stand when all is loaded.
  Timestamp final_watermark() const { return done() ? Timestamp::min() : parts_.back().watermark; }
  Progress step(Operator& target);

 private:
  struct Part {
    Timestamp watermark;
    std::shared_ptr<const KeyedState> keyed;
    KeyGroupRange groups;
  };

  std::deque<Part> parts_;
  std::optional<Migration> migration_;
  Timestamp reached_ = Timestamp::min();
};

}  // namespace flow
