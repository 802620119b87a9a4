#include "libflow/platform/inflow.hpp"

#include <cerrno>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <system_error>
#include <unistd.h>

#include <fmt/core.h>

#include "libflow/error.hpp"

namespace flow {
namespace {

class Descriptor final : public Inflow {
 public:
  Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {
    if (number_ < 0) fail("open");
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() override { ::close(number_); }

  int number() const { return number_; }

  std::optional<std::size_t> read(std::span<char> buffer, Duration patience) override {
    pollfd wanted{number_, POLLIN, 0};
    if (::poll(&wanted, 1, static_cast<int>(patience.count())) <= 0) return std::nullopt;
    const auto count = ::read(number_, buffer.data(), buffer.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR && errno != EAGAIN) fail("read");
    return std::nullopt;
  }

 private:
  [[noreturn]] void fail(std::string_view action) const {
    throw Error(fmt::format("cannot {} {}: {}", action, name_, std::generic_category().message(errno)));
  }

  int number_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Inflow> open_standard_input() {
  auto input = std::make_unique<Descriptor>(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input");
  // A larger pipe spares both sides most of their waits. Where it is no pipe, this does nothing.
  ::fcntl(input->number(), F_SETPIPE_SZ, 1 << 20);
  return input;
}

std::unique_ptr<Inflow> connect_to(const std::string& host, std::uint16_t port) {
  const std::string name = fmt::format("{}:{}", host, port);
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int code = ::getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found); code != 0) {
    throw Error(fmt::format("cannot connect to {}: {}", name, ::gai_strerror(code)));
  }
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> addresses(found, ::freeaddrinfo);

  int cause = 0;
  for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
    const int number = ::socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (number < 0) continue;
    auto socket = std::make_unique<Descriptor>(number, name);
    constexpr timeval connect_timeout{5, 0};
    constexpr int on = 1;
    ::setsockopt(number, SOL_SOCKET, SO_SNDTIMEO, &connect_timeout, sizeof connect_timeout);
    ::setsockopt(number, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
    if (::connect(number, address->ai_addr, address->ai_addrlen) == 0) return socket;
    cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
  }
  throw Error(fmt::format("cannot connect to {}: {}\n  Start the server first, for example with nc -l {}.", name,
                          std::generic_category().message(cause), port));
}

}  // namespace flow
