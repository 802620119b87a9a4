#include "actors/transport/gate.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <vector>

namespace flow {

using namespace std::chrono_literals;

Gate::Gate(Descriptor socket, const TlsContext& tls, Listener listener)
    : socket_(std::move(socket)),
      tls_(tls),
      listener_(std::move(listener)),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

Gate::~Gate() {
  thread_.request_stop();
  ::shutdown(socket_.get(), SHUT_RDWR);
}

void Gate::serve(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::vector<pollfd> entries{{socket_.get(), POLLIN, 0}};
    for (Pending& pending : pending_) entries.push_back({pending.socket.socket().get(), pending.awaits, 0});
    ::poll(entries.data(), entries.size(), pending_.empty() ? -1 : 250);
    auto entry = entries.begin();
    pending_.remove_if([&](Pending& pending) { return advance(pending, (++entry)->revents != 0); });
    if (entries.front().revents == POLLIN) accept();
  }
}

void Gate::accept() {
  Descriptor socket = accept_from(socket_);
  // It may be out of descriptors, and the listener would then be ready again at once.
  if (!socket) return std::this_thread::sleep_for(10ms);
  if (pending_.size() == max_pending_handshakes) {
    refuse(pending_.front(), "too many others are waiting");
    pending_.pop_front();
  }
  std::string host = other_end(socket).host;
  pending_.push_back(
      {tls_.wrap(std::move(socket), Side::accepts), std::move(host), steady_now() + longest_handshake, POLLIN});
}

bool Gate::advance(Pending& pending, bool ready) {
  if (steady_now() > pending.deadline) {
    refuse(pending, "it did not show the cluster key in time");
    return true;
  }
  if (!ready) return false;
  switch (pending.socket.shake_hands()) {
    case TlsSocket::Handshake::wants_to_read: pending.awaits = POLLIN; return false;
    case TlsSocket::Handshake::wants_to_write: pending.awaits = POLLOUT; return false;
    case TlsSocket::Handshake::done: listener_.on_admitted(std::move(pending.socket)); break;
    case TlsSocket::Handshake::refused: refuse(pending, "it does not have the cluster key"); break;
    case TlsSocket::Handshake::cut_off: break;
  }
  return true;
}

void Gate::refuse(const Pending& pending, const std::string& why) {
  if (steady_now() < quiet_until_) return;
  quiet_until_ = steady_now() + 1s;
  listener_.on_refused("turned away a connection from " + pending.host + ": " + why);
}

}  // namespace flow
