#pragma once

#include <functional>
#include <list>
#include <thread>

#include "actors/transport/tls.hpp"

namespace flow {

/// Lets in the connections that prove the cluster key, on a thread of its own. Nothing else ever sees the others.
class Gate {
 public:
  /// One more pushes the oldest out, so idle connections cannot keep the cluster's own from coming in.
  static constexpr std::size_t max_pending_handshakes = 256;

  struct Listener {
    std::function<void(TlsSocket)> on_admitted;
    /// Called at most once a second.
    std::function<void(const std::string&)> on_refused;
  };

  Gate(Descriptor socket, const TlsContext& tls, Listener listener);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate();

 private:
  struct Pending {
    TlsSocket socket;
    std::string host;
    Deadline deadline;
    short awaits = 0;
  };

  void serve(const std::stop_token& stop);
  void accept();
  /// Returns whether the handshake is over.
  bool advance(Pending& pending, bool ready);
  void refuse(const Pending& pending, const std::string& why);

  Descriptor socket_;
  const TlsContext& tls_;
  Listener listener_;
  /// Oldest first.
  std::list<Pending> pending_;
  Deadline quiet_until_;
  std::jthread thread_;
};

}  // namespace flow
