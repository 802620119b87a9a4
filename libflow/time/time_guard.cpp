#include "libflow/time/time_guard.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "libflow/time/duration_text.hpp"
#include "libflow/time/time_text.hpp"

namespace flow {
namespace {

/// A real gap in the data looks like an outlier at first. This many records in a row settle it.
constexpr int witnesses_of_a_gap = 3;

/// Whether the time's number, in a unit with this many to a second, falls between the years 2001 and 2096.
bool is_recent_in(Timestamp time, std::int64_t units_per_second) {
  const std::int64_t seconds = time.millis() / units_per_second;
  return seconds >= 1'000'000'000 && seconds < 4'000'000'000;
}

}  // namespace

TimeGuard::TimeGuard(WatermarkSettings settings, const OperatorSetup& setup)
    : settings_(std::move(settings)), context_(setup.context), counters_(setup.counters) {}

void TimeGuard::begin_batch() {
  horizon_ = context_.environment.clock.now() + settings_.future_tolerance;
  set_trusted_limit();
}

void TimeGuard::set_trusted_limit() {
  if (!highest_ || jump_witnesses_ > 0) {
    trusted_up_to_ = Timestamp::min();
  } else {
    trusted_up_to_ = settings_.max_jump ? std::min(*highest_, horizon_) : horizon_;
  }
}

bool TimeGuard::examine(Timestamp time) {
  if (time > horizon_) {
    ++times_ahead_;
    if (counters_.outliers++ == 0) future_to_report_ = time;
    return false;
  }
  const bool jumps = settings_.max_jump && (!highest_ || time - *highest_ > *settings_.max_jump);
  const bool trusted = !jumps || confirms_jump(time);
  if (trusted) {
    highest_ = std::max(time, highest_.value_or(time));
    jump_witnesses_ = 0;
  } else if (highest_ && counters_.outliers++ == 0) {
    jump_to_report_ = time;
  }
  set_trusted_limit();
  return trusted;
}

bool TimeGuard::confirms_jump(Timestamp time) {
  const bool agrees = std::max(time, jump_) - std::min(time, jump_) <= *settings_.max_jump;
  jump_witnesses_ = agrees ? jump_witnesses_ + 1 : 1;
  jump_ = time;
  return jump_witnesses_ == witnesses_of_a_gap;
}

// The texts name no time, so that all splits together earn one warning.
void TimeGuard::check_unit(Timestamp time) {
  // Zero is the same in every unit, and often stands for a missing time.
  if (unit_checked_ || time == Timestamp()) return;
  unit_checked_ = true;
  if (is_recent_in(time, 1)) {
    diagnose(Ailment::wrong_unit, "the times are in early 1970, and look like seconds that were read as milliseconds",
             "Make them with flow::Timestamp::from_seconds, or read a file with .time_format(\"epoch_seconds\").\n"
             "  In SQL, use TO_TIMESTAMP_LTZ(seconds, 0).");
  } else if (is_recent_in(time, 1'000'000) || is_recent_in(time, 1'000'000'000)) {
    diagnose(Ailment::wrong_unit,
             "the times are ages ahead, and look like microseconds or nanoseconds that were read as milliseconds",
             R"(Divide them first, or read a file with .time_format("epoch_micros") or "epoch_nanos".)");
  }
}

void TimeGuard::end_batch(Timestamp first) {
  check_unit(first);
  const TimeZone& zone = context_.options.time_zone;
  if (const auto time = std::exchange(future_to_report_, std::nullopt)) {
    const std::string ahead = to_string(*time, zone);
    const std::string now = to_string(context_.environment.clock.now(), zone);
    if (highest_) {
      diagnose(Ailment::future_time,
               fmt::format("the time {} is over {} ahead of this machine's clock ({})", ahead,
                           to_string(settings_.future_tolerance), now),
               "Such records reach their windows but do not move the watermark. Check the producer's clock, or raise "
               "future_tolerance(...).");
    } else {
      diagnose(
          Ailment::future_time,
          fmt::format("all times so far in a split, such as {}, are ahead of this machine's clock ({}), so they "
                      "move no watermark",
                      ahead, now),
          fmt::format("If they are local times, set the job's time zone, now {}, with --time-zone. Otherwise check "
                      "the producer's clock.",
                      zone.name()));
    }
  }
  if (const auto time = std::exchange(jump_to_report_, std::nullopt)) {
    diagnose(Ailment::jump,
             fmt::format("the time {} jumps ahead by over {}", to_string(*time, zone), to_string(*settings_.max_jump)),
             fmt::format("Such records reach their windows, and move the watermark only when {} in a row agree.",
                         witnesses_of_a_gap));
  }
}

void TimeGuard::diagnose(Ailment ailment, const std::string& cause, std::string remedy) const {
  context_.diagnose({ailment, Severity::warning, context_.task.vertex, fmt::format("\"{}\": {}", context_.name, cause),
                     std::move(remedy)});
}

}  // namespace flow
