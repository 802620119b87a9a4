#include "libflow/advice/disorder_meter.hpp"

namespace flow::advice {
namespace {

/// Fewer could be stragglers from before a real gap.
constexpr int witnesses_of_a_wild_time = 10;

WatermarkSettings guard_settings(Duration future_tolerance) {
  WatermarkSettings settings;
  settings.future_tolerance = future_tolerance;
  settings.max_jump = wild_jump;
  return settings;
}

}  // namespace

Sightings& Sightings::operator+=(const Sightings& other) {
  const std::uint64_t total = count + other.count;
  if (count == 0 || (other.count > 0 && other.place < place)) *this = other;
  count = total;
  return *this;
}

Findings& Findings::operator+=(const Findings& other) {
  either_way += other.either_way;
  unguarded += other.unguarded;
  guarded += other.guarded;
  splits += other.splits;
  rejected += other.rejected;
  distrusted += other.distrusted;
  wild += other.wild;
  future += other.future;
  return *this;
}

DisorderMeter::DisorderMeter(std::size_t split, const WindowGrid* windows, Duration future_tolerance,
                             const OperatorContext& context, Findings& findings)
    : split_(split),
      windows_(windows),
      horizon_(context.environment.clock.now() + future_tolerance),
      findings_(findings),
      guard_(guard_settings(future_tolerance), {context, no_outputs_, counters_}) {
  guard_.begin_batch();
}

void DisorderMeter::Progress::raise(Timestamp time) {
  if (highest == Timestamp::min()) first = time;
  highest = std::max(highest, time);
}

void DisorderMeter::add(Timestamp time, std::uint64_t offset) {
  if (time > horizon_) [[unlikely]] {
    findings_.future += {1, {split_, offset}, time};
    return count(time, time, findings_.either_way);
  }
  const bool trusted = guard_.trusts(time);
  if (trusted) {
    guarded_.raise(time);
  } else {
    ++findings_.distrusted;
    if (time > unguarded_.highest) {
      suspect_ = {1, {split_, offset}, time};
      witnesses_ = 0;
    }
  }
  unguarded_.raise(time);

  if (guarded_.highest == unguarded_.highest) [[likely]] {
    suspect_.reset();
    return count(time, unguarded_.highest, findings_.either_way);
  }
  count(time, unguarded_.highest, findings_.unguarded);
  count(time, std::max(time, guarded_.highest), findings_.guarded);
  const bool is_witness = trusted && suspect_ && suspect_->time - guarded_.highest > wild_jump;
  if (is_witness && ++witnesses_ == witnesses_of_a_wild_time) confirm_suspect();
}

void DisorderMeter::finish() {
  if (unguarded_.highest == Timestamp::min()) return;
  if (suspect_ && witnesses_ > 0) confirm_suspect();
  findings_.unguarded.advance = std::max(findings_.unguarded.advance, unguarded_.highest - unguarded_.first);
  findings_.guarded.advance = std::max(findings_.guarded.advance, guarded_.highest - guarded_.first);
}

void DisorderMeter::count(Timestamp time, Timestamp highest, Disorder& disorder) {
  const Duration lag = highest - time;
  disorder.lags.add(lag);
  disorder.behind.add(lag);
  if (windows_ == nullptr) return;
  if (!window_.contains(time)) window_ = windows_->place(time).first;
  // The watermark is `highest - delay - 1ms`, and must be before the window's last time.
  disorder.late.add(highest - window_.last());
}

void DisorderMeter::confirm_suspect() {
  findings_.wild += *suspect_;
  suspect_.reset();
}

}  // namespace flow::advice
