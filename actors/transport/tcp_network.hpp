#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include <caf/actor.hpp>

#include "actors/network.hpp"
#include "actors/transport/gate.hpp"

namespace flow {

/// One process's connections to the others of its cluster. When two connect, each tells the other of the actors that it
/// has published by then. So a handle always comes over the connection that it uses, and dies with it.
class TcpNetwork final : public Network, public std::enable_shared_from_this<TcpNetwork> {
 public:
  using Log = std::function<void(const std::string&)>;

  /// The system must `use_middleman`. Call `close` before it ends.
  TcpNetwork(caf::actor_system& system, const ClusterKey& key, std::string version, Log log);
  void close();

  /// Admits others. If they are peers that might dial each other, `own_address` is how they know this one.
  void listen(Descriptor socket, Address own_address = {});
  /// Has `connect(name, ...)` dial that address.
  void route(const Address& name, const HostAndPort& place);

  // These block. They throw an `Outage` if nobody answers, and an `Error` if the peer has another key or version.
  void dial(const Address& address);
  void join(Descriptor socket, Side side, const Address& peer);

  /// Of two peers, only the one with the lower address dials: two dials at once could lose both connections.
  bool connect(const Address& address, const caf::strong_actor_ptr& asker) override;
  Address own_address() const override { return own_address_; }
  void publish(const Endpoint& endpoint, caf::strong_actor_ptr actor) override;
  void withdraw(const Endpoint& endpoint) override;

 private:
  using Directory = std::map<Endpoint, caf::strong_actor_ptr>;

  struct Peer {
    Address address;
    caf::actor greeter;
    Directory actors;
  };

  caf::strong_actor_ptr look_up(const Endpoint& endpoint) override;
  caf::actor spawn_greeter();
  caf::message introduction();
  /// Throws an `Error` if the peer has another version.
  void meet(const caf::message& introduction, const Address& known_as);
  void forget(const caf::actor_addr& greeter);
  void dial_in_background(const Address& address);
  void tell_askers(const Address& address, const std::string& failure);

  caf::actor_system& system_;
  TlsContext tls_;
  std::string version_;
  Log log_;
  Address own_address_;
  std::map<Address, HostAndPort> routes_;

  std::mutex mutex_;
  Directory published_;
  std::vector<Peer> peers_;
  std::map<Address, std::vector<caf::strong_actor_ptr>> askers_;

  caf::actor greeter_;
  std::optional<Gate> gate_;
};

}  // namespace flow
