#include "actors/command_line/interruption.hpp"

#include <cstdlib>
#include <pthread.h>

namespace flow {
namespace {

std::atomic<pthread_t> watching_thread;

void pass_to_watcher(int signal) { pthread_kill(watching_thread, signal); }

}  // namespace

Interruption::Interruption() {
  sigemptyset(&signals_);
  sigaddset(&signals_, SIGINT);
  sigaddset(&signals_, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals_, &blocked_before_);
  watcher_ = std::thread(&Interruption::watch, this);

  watching_thread = watcher_.native_handle();
  struct sigaction pass_on{};
  pass_on.sa_handler = pass_to_watcher;
  pass_on.sa_flags = SA_RESTART;
  sigaction(SIGINT, &pass_on, &interrupt_before_);
  sigaction(SIGTERM, &pass_on, &terminate_before_);
}

Interruption::~Interruption() {
  sigaction(SIGINT, &interrupt_before_, nullptr);
  sigaction(SIGTERM, &terminate_before_, nullptr);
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
