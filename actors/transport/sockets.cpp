#include "actors/transport/sockets.hpp"

#include <array>
#include <charconv>
#include <memory>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>

namespace flow {
namespace {

/// A peer whose machine acknowledges nothing for this long is cut off.
constexpr int silence_millis = 10'000;

using Resolved = std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)>;

template <class Failure>
Resolved resolve(const HostAndPort& place) {
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int code = ::getaddrinfo(place.host.c_str(), std::to_string(place.port).c_str(), &wanted, &found))
    throw Failure("cannot find the host \"" + place.host + "\": " + ::gai_strerror(code));
  return {found, ::freeaddrinfo};
}

void set(const Descriptor& socket, int level, int option, int value) {
  ::setsockopt(socket.get(), level, option, &value, sizeof value);
}

Descriptor open_for(const addrinfo& address) {
  return Descriptor(::socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

Descriptor tuned(Descriptor socket) {
  set(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  set(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  set(socket, IPPROTO_TCP, TCP_KEEPIDLE, 2);
  set(socket, IPPROTO_TCP, TCP_KEEPINTVL, 1);
  set(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, silence_millis);
  return socket;
}

/// Returns 0, or the cause of its failure.
int connect_by(const Descriptor& socket, const addrinfo& address, Deadline deadline) {
  if (::connect(socket.get(), address.ai_addr, address.ai_addrlen) != 0 && errno != EINPROGRESS) return errno;
  if (!wait_for(socket, POLLOUT, deadline)) return ETIMEDOUT;
  int cause = 0;
  socklen_t size = sizeof cause;
  ::getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &cause, &size);
  return cause;
}

HostAndPort end_of(const Descriptor& socket, decltype(&::getsockname) ask) {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  if (ask(socket.get(), address, &size) != 0 || ::getnameinfo(address, size, host.data(), host.size(), port.data(),
                                                              port.size(), NI_NUMERICHOST | NI_NUMERICSERV) != 0)
    return {"an unknown host"};
  return {host.data(), static_cast<std::uint16_t>(std::stoi(port.data()))};
}

}  // namespace

HostAndPort parse_address(const std::string& text) {
  const std::size_t colon = text.ends_with(']') ? std::string::npos : text.rfind(':');
  HostAndPort place{text.substr(0, colon), default_port};
  const char* const end = text.data() + text.size();
  const bool has_bad_port = colon != std::string::npos &&
                            std::from_chars(&text[colon + 1], end, place.port) != std::from_chars_result{end, {}};
  const bool bracketed = place.host.starts_with('[') && place.host.ends_with(']');
  if (bracketed) place.host = place.host.substr(1, place.host.size() - 2);
  if (has_bad_port || place.host.empty() || (!bracketed && place.host.find_first_of(":/") != std::string::npos))
    throw Error("\"" + text + "\" is not an address\n  Write HOST:PORT, such as localhost:6123.");
  return place;
}

Address to_string(const HostAndPort& place) {
  const bool needs_brackets = place.host.contains(':');
  return (needs_brackets ? "[" + place.host + "]" : place.host) + ":" + std::to_string(place.port);
}

Descriptor listen_at(const HostAndPort& place) {
  const Resolved address = resolve<Error>(place);
  const std::string what = "cannot listen at " + to_string(place);
  Descriptor socket = open_for(*address);
  set(socket, SOL_SOCKET, SO_REUSEADDR, 1);
  check_call(::bind(check_call(socket.get(), what), address->ai_addr, address->ai_addrlen), what);
  check_call(::listen(socket.get(), SOMAXCONN), what);
  return socket;
}

Descriptor accept_from(const Descriptor& listener) {
  return tuned(Descriptor(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)));
}

Descriptor connect_to(const HostAndPort& place, Deadline deadline) {
  const Resolved addresses = resolve<Outage>(place);
  int cause = 0;
  for (const addrinfo* address = addresses.get(); address != nullptr; address = address->ai_next) {
    Descriptor socket = open_for(*address);
    cause = socket ? connect_by(socket, *address, deadline) : errno;
    if (cause == 0) return tuned(std::move(socket));
  }
  throw Outage("nobody answers at " + to_string(place) + ": " + std::generic_category().message(cause));
}

HostAndPort own_end(const Descriptor& socket) { return end_of(socket, ::getsockname); }
HostAndPort other_end(const Descriptor& socket) { return end_of(socket, ::getpeername); }

bool wait_for(const Descriptor& socket, short events, Deadline deadline) {
  for (;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - steady_now());
    pollfd entry{socket.get(), events, 0};
    const int ready = left.count() > 0 ? ::poll(&entry, 1, static_cast<int>(left.count())) : 0;
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

}  // namespace flow
