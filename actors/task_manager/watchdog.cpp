#include "actors/task_manager/watchdog.hpp"

#include <condition_variable>
#include <cstdlib>
#include <iostream>
#include <pthread.h>
#include <utility>

#include "libflow/time/duration_text.hpp"

namespace flow {
namespace {

/// Rounds are counted, not the time, so a process that was suspended as a whole blames nobody.
constexpr Duration round_time(250);

std::chrono::nanoseconds read_clock(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

Watchdog::Watch::Watch(Watchdog* watchdog, const JobVertex& vertex) : watchdog_(watchdog), name_(vertex.name) {
  if (watchdog_ == nullptr) return;
  if (vertex.blocking) processor_clock_.emplace();
  const std::scoped_lock lock(watchdog_->mutex_);
  watchdog_->watches_.insert(this);
}

Watchdog::Watch::~Watch() {
  if (watchdog_ == nullptr) return;
  const std::scoped_lock lock(watchdog_->mutex_);
  watchdog_->watches_.erase(this);
}

Watchdog::Call::Call(Watch& watch) : watch_(watch) {
  if (clockid_t clock{}; watch_.processor_clock_ && ::pthread_getcpuclockid(::pthread_self(), &clock) == 0)
    *watch_.processor_clock_ = clock;
  ++watch_.edges_;
}

Watchdog::Call::~Call() { ++watch_.edges_; }

Watchdog::Watchdog(Duration limit)
    : limit_(limit), thread_([this](const std::stop_token& stop) {
        std::condition_variable_any never;
        std::unique_lock lock(mutex_);
        while (!never.wait_for(lock, stop, round_time, [&] { return stop.stop_requested(); })) {
          for (Watch* watch : watches_) check(*watch);
        }
      }) {}

void Watchdog::check(Watch& watch) const {
  const std::uint64_t edges = watch.edges_;
  const auto clock = watch.processor_clock_ ? read_clock(*watch.processor_clock_) : watch.clock_seen_ + round_time;
  const bool same_call = edges % 2 == 1 && edges == std::exchange(watch.edges_seen_, edges);
  const auto spent = clock - std::exchange(watch.clock_seen_, clock);
  watch.stuck_for_ = same_call ? watch.stuck_for_ + spent : std::chrono::nanoseconds();
  if (watch.stuck_for_ < limit_) return;
  std::cerr << "\"" + watch.name_ + "\" has not returned from one call in " + to_string(limit_) +
                   ", and seems to be in an endless loop. If it needs that long, raise --longest-call.\n";
  std::abort();
}

}  // namespace flow
