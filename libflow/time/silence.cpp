#include "libflow/time/silence.hpp"

#include <algorithm>

namespace flow {

Timestamp Silence::observe(Timestamp now, Timestamp watermark) {
  if (!spell_) spell_ = {.since = now, .next_move = follow_after_ ? now + *follow_after_ : Timestamp::max()};
  const Duration length = now - spell_->since;
  spell_->idle |= idle_after_ && length >= *idle_after_;
  if (now < spell_->next_move) return watermark;

  if (watermark == Timestamp::min()) {
    // It has no time to move on from, and would hold back the splits that have.
    spell_->idle = true;
    spell_->next_move = Timestamp::max();
    return watermark;
  }
  // At the clock's pace rather than to the clock's time, or a pause in a replay would make all the rest late.
  spell_->moved_from = spell_->moved_from.value_or(watermark);
  spell_->next_move = now + interval_;
  return std::max(watermark, *spell_->moved_from + length);
}

Timestamp Silence::next_look() const {
  if (!spell_) return idle_after_ || follow_after_ ? Timestamp::min() : Timestamp::max();
  if (!idle_after_ || spell_->idle) return spell_->next_move;
  return std::min(spell_->next_move, spell_->since + *idle_after_);
}

}  // namespace flow
