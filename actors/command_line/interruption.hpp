#pragma once

#include <atomic>
#include <csignal>
#include <stop_token>
#include <thread>

namespace flow {

/// While it lives, the first SIGINT or SIGTERM asks for a stop, and the second ends the process.
/// Later threads inherit the blocked signals. Earlier ones, such as an application's actor system's, pass them on.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  std::stop_token token() const { return stop_.get_token(); }
  /// As a shell would give for a process that the signal had ended.
  int exit_code() const { return 128 + signal_; }

 private:
  void watch();

  sigset_t signals_{};
  sigset_t blocked_before_{};
  struct sigaction interrupt_before_{};
  struct sigaction terminate_before_{};
  std::stop_source stop_;
  std::atomic<int> signal_ = 0;
  std::atomic<bool> closing_ = false;
  std::thread watcher_;
};

}  // namespace flow
