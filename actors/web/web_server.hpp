#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "actors/web/http.hpp"

namespace flow {

/// HTTP on loopback, with one request for each connection. One thread does all reading and writing and never waits for
/// a client; a few others make the answers.
class WebServer {
 public:
  /// For the headers, and again for the body.
  static constexpr std::uint32_t max_request_bytes = 16 << 10;
  static constexpr std::chrono::seconds longest_request{5};
  static constexpr std::chrono::seconds longest_response{30};
  static constexpr std::size_t max_connections = 128;

  /// Several threads call it at once. It may block, and may throw.
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  /// Takes the first of the ports that is free, where 0 means any. `announce` is told which before it opens.
  WebServer(std::span<const std::uint16_t> ports, const std::function<void(std::uint16_t)>& announce);
  WebServer(const WebServer&) = delete;
  WebServer& operator=(const WebServer&) = delete;
  /// Waits for the handler's calls to return.
  ~WebServer();

  /// Until then, clients are kept waiting.
  void serve(Handler handler);

 private:
  class Listener;

  std::unique_ptr<Listener> listener_;
};

}  // namespace flow
