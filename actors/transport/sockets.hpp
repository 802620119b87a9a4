#pragma once

// TCP sockets that never block, and that no child process inherits.

#include <chrono>
#include <cstdint>
#include <string>

#include "actors/transport/descriptor.hpp"
#include "messages/ids.hpp"

namespace flow {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline steady_now() { return std::chrono::steady_clock::now(); }

inline constexpr std::uint16_t default_port = 6123;

struct HostAndPort {
  std::string host;
  std::uint16_t port = 0;
};

/// Reads `HOST:PORT`, `[IPV6]:PORT`, or a host alone.
HostAndPort parse_address(const std::string& text);
Address to_string(const HostAndPort& place);

/// Port 0 picks a free one.
Descriptor listen_at(const HostAndPort& place);
/// Empty if nobody is waiting.
Descriptor accept_from(const Descriptor& listener);
/// Throws an `Outage` if nobody answers.
Descriptor connect_to(const HostAndPort& place, Deadline deadline);

HostAndPort own_end(const Descriptor& socket);
HostAndPort other_end(const Descriptor& socket);

/// Returns false if the deadline comes first. `events` are those of poll(2).
bool wait_for(const Descriptor& socket, short events, Deadline deadline);

}  // namespace flow
