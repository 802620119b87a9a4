#include "actors/command_line/interruption.hpp"

#include <cstdlib>
#include <pthread.h>

namespace flow {

Interruption::Interruption() {
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGINT);
  sigaddset(&signals_, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals_, &blocked_before_);
  watcher_ = std::thread(&Interruption::watch, this);
}

Interruption::~Interruption() {
  closing_ = true;
  pthread_kill(watcher_.native_handle(), SIGINT);
  watcher_.join();
  pthread_sigmask(SIG_SETMASK, &blocked_before_, nullptr);
}

void Interruption::watch() {
  for (int signal = 0; sigwait(&signals_, &signal) == 0 && !closing_;) {
    if (signal_.exchange(signal) != 0) std::_Exit(exit_code());
    stop_.request_stop();
  }
}

}  // namespace flow
