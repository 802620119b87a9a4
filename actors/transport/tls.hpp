#pragma once

// TLS 1.3, in which both sides prove that they hold the cluster key. There are no certificates.

#include <cstdint>
#include <memory>

#include "actors/transport/cluster_key.hpp"
#include "actors/transport/sockets.hpp"

struct ssl_st;
struct ssl_ctx_st;

namespace flow {

inline constexpr std::chrono::seconds longest_handshake{5};

enum class Side : std::uint8_t { dials, accepts };

/// One socket with TLS on it. No call blocks, unless it takes a deadline.
class TlsSocket {
 public:
  enum class Handshake : std::uint8_t { done, wants_to_read, wants_to_write, refused, cut_off };

  Handshake shake_hands();
  /// Throws an `Error` if the peer refuses the key, and an `Outage` if it does not answer.
  void shake_hands(Deadline deadline, const std::string& peer);

  // These return false if the connection has ended. `count` may be 0.
  bool read(void* buffer, std::size_t size, std::size_t& count);
  bool write(const void* buffer, std::size_t size, std::size_t& count);
  /// Whether it holds bytes that have left the socket and are not read yet.
  bool has_buffered() const;

  Descriptor& socket() { return socket_; }

 private:
  friend class TlsContext;

  TlsSocket(ssl_st* ssl, Descriptor socket);
  bool goes_on(int result) const;

  Descriptor socket_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
};

/// It must outlive the handshakes of its sockets.
class TlsContext {
 public:
  explicit TlsContext(const ClusterKey& key);
  TlsContext(const TlsContext&) = delete;
  TlsContext& operator=(const TlsContext&) = delete;
  ~TlsContext() = default;

  TlsSocket wrap(Descriptor socket, Side side) const;

 private:
  ClusterKey key_;
  std::unique_ptr<ssl_ctx_st, void (*)(ssl_ctx_st*)> context_;
};

}  // namespace flow
