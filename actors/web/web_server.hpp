#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace flow {

/// HTTP on loopback, on a thread of its own. Every request must show a token that is new with each server, as a bearer
/// header or in its query, and must not come from another site's page.
class WebServer {
 public:
  static constexpr std::uint32_t max_request_bytes = 16 << 10;
  static constexpr std::chrono::seconds longest_request{5};
  static constexpr std::size_t max_connections = 128;

  /// The JSON at a path, or nothing if there is no such path.
  using Pages = std::function<std::optional<std::string>(std::string_view path)>;

  /// Port 0 picks a free one. `announce` gets the link, with its token, before the port opens.
  WebServer(std::uint16_t port, Pages pages, const std::function<void(const std::string&)>& announce);
  WebServer(const WebServer&) = delete;
  WebServer& operator=(const WebServer&) = delete;
  ~WebServer();

 private:
  class Listener;

  std::unique_ptr<Listener> listener_;
};

}  // namespace flow
