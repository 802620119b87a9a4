#pragma once

#include <atomic>
#include <chrono>
#include <ctime>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "messages/job_graph.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// Ends the process when a subtask is caught in an endless loop. A subtask that may block is charged only for the time
/// that it computes, so waiting for a slow reader or an outside system is no loop.
class Watchdog {
 public:
  /// One subtask, for as long as it lives. With no watchdog, it does nothing.
  class Watch {
   public:
    Watch(Watchdog* watchdog, const JobVertex& vertex);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

   private:
    friend Watchdog;

    Watchdog* watchdog_;
    std::string name_;
    /// Set if it may block.
    std::optional<std::atomic<clockid_t>> processor_clock_;
    /// Odd during a call.
    std::atomic<std::uint64_t> edges_ = 0;

    // For the watchdog's thread.
    std::uint64_t edges_seen_ = 0;
    std::chrono::nanoseconds clock_seen_{};
    std::chrono::nanoseconds stuck_for_{};
  };

  /// While this lives, the subtask is in one call.
  class Call {
   public:
    explicit Call(Watch& watch);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

   private:
    Watch& watch_;
  };

  explicit Watchdog(Duration limit);

 private:
  void check(Watch& watch) const;

  Duration limit_;
  std::mutex mutex_;
  std::set<Watch*> watches_;
  std::jthread thread_;
};

}  // namespace flow
