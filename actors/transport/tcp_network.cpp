#include "actors/transport/tcp_network.hpp"

#include <caf/event_based_actor.hpp>
#include <caf/others.hpp>
#include <caf/scoped_actor.hpp>
#include <caf/send.hpp>
#include <fmt/core.h>

#include "actors/transport/middleman.hpp"
#include "libflow/types/serialization.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

BOOST_DESCRIBE_STRUCT(Attempt, (), (job, number))
BOOST_DESCRIBE_STRUCT(TaskId, (), (attempt, vertex, subtask))
BOOST_DESCRIBE_STRUCT(Endpoint, (), (address, task))

namespace {

using namespace std::chrono_literals;

// An introduction is (version, greeter, address, endpoints, actors), all in types that CAF knows by itself, so that
// any two versions of flow can tell each other that they differ.
enum Part : std::uint8_t { version, greeter, address, endpoints, actors };

Deadline handshake_deadline() { return steady_now() + longest_handshake; }

}  // namespace

TcpNetwork::TcpNetwork(caf::actor_system& system, const ClusterKey& key, std::string version, Log log)
    : system_(system), tls_(key), version_(std::move(version)), log_(std::move(log)), greeter_(spawn_greeter()) {}

caf::actor TcpNetwork::spawn_greeter() {
  return system_.spawn([this](caf::event_based_actor* self) -> caf::behavior {
    self->set_down_handler([this](const caf::down_msg& down) { forget(down.source); });
    self->set_default_handler([this](caf::scheduled_actor*, caf::message_view& view) -> caf::result<caf::message> {
      try {
        meet(view.move_content_to_message(), {});
      } catch (const Error& error) {
        log_(error.what());
      }
      return introduction();
    });
    return {[self](const caf::actor& peer) { self->monitor(peer); }};
  });
}

void TcpNetwork::close() {
  gate_.reset();
  caf::anon_send_exit(greeter_, caf::exit_reason::user_shutdown);
}

void TcpNetwork::listen(Descriptor socket, Address own_address) {
  own_address_ = std::move(own_address);
  gate_.emplace(
      std::move(socket), tls_,
      Gate::Listener{[this](TlsSocket admitted) { serve_over(system_, std::move(admitted), greeter_); }, log_});
}

void TcpNetwork::route(const Address& name, const HostAndPort& place) { routes_[name] = place; }

void TcpNetwork::dial(const Address& address) {
  const HostAndPort place = routes_.contains(address) ? routes_.at(address) : parse_address(address);
  join(connect_to(place, handshake_deadline()), Side::dials, address);
}

void TcpNetwork::join(Descriptor socket, Side side, const Address& peer) {
  const std::string name = routes_.contains(peer) ? to_string(routes_.at(peer)) : peer;
  TlsSocket secured = tls_.wrap(std::move(socket), side);
  secured.shake_hands(handshake_deadline(), name);
  if (side == Side::accepts) return serve_over(system_, std::move(secured), greeter_);

  std::optional<caf::message> answer;
  if (const caf::actor greeter = connect_over(system_, std::move(secured))) {
    const caf::scoped_actor self(system_);
    self->send(greeter, introduction());
    self->receive(
        caf::others >> [&](caf::message_view& view) -> caf::result<caf::message> {
          answer = view.move_content_to_message();
          return caf::message();
        },
        caf::after(longest_handshake) >> [] {});
  }
  if (!answer || !answer->match_element<std::string>(Part::version)) throw Outage(name + " has stopped answering");
  meet(*answer, peer);
}

caf::message TcpNetwork::introduction() {
  std::vector<Endpoint> endpoints;
  std::vector<caf::actor> actors;
  const std::scoped_lock lock(mutex_);
  for (const auto& [endpoint, actor] : published_) {
    endpoints.push_back(endpoint);
    actors.push_back(caf::actor_cast<caf::actor>(actor));
  }
  return caf::make_message(version_, greeter_, own_address_, to_bytes(endpoints), std::move(actors));
}

void TcpNetwork::meet(const caf::message& introduction, const Address& known_as) {
  const std::string theirs = introduction.match_element<std::string>(Part::version)
                                 ? introduction.get_as<std::string>(Part::version)
                                 : "unknown";
  if (theirs != version_) {
    throw Error(
        fmt::format("the other side has protocol version {}, and this program has {}\n"
                    "  Build the job, and run every JobManager and TaskManager, with the same version of flow.",
                    theirs, version_));
  }
  Peer peer{known_as.empty() ? introduction.get_as<Address>(Part::address) : known_as,
            introduction.get_as<caf::actor>(Part::greeter),
            {}};
  auto actor = introduction.get_as<std::vector<caf::actor>>(Part::actors).begin();
  for (const Endpoint& endpoint : from_bytes<std::vector<Endpoint>>(introduction.get_as<Bytes>(Part::endpoints)))
    peer.actors[endpoint] = caf::actor_cast<caf::strong_actor_ptr>(*actor++);
  {
    const std::scoped_lock lock(mutex_);
    peers_.push_back(peer);
  }
  caf::anon_send(greeter_, peer.greeter);
  tell_askers(peer.address, {});
}

void TcpNetwork::forget(const caf::actor_addr& greeter) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(peers_, [&](const Peer& peer) { return peer.greeter == greeter; });
}

bool TcpNetwork::connect(const Address& address, const caf::strong_actor_ptr& asker) {
  const std::scoped_lock lock(mutex_);
  if (address == own_address_ || std::ranges::contains(peers_, address, &Peer::address)) return true;
  std::vector<caf::strong_actor_ptr>& askers = askers_[address];
  if (askers.empty() && (routes_.contains(address) || own_address_ < address)) dial_in_background(address);
  if (!std::ranges::contains(askers, asker)) askers.push_back(asker);
  return false;
}

void TcpNetwork::dial_in_background(const Address& address) {
  system_.spawn<caf::detached>([network = shared_from_this(), address] {
    try {
      network->dial(address);
    } catch (const Error& error) {
      // The asker may try again at once.
      std::this_thread::sleep_for(dynamic_cast<const Outage*>(&error) != nullptr ? 50ms : 1s);
      network->tell_askers(address, error.what());
    }
  });
}

void TcpNetwork::tell_askers(const Address& address, const std::string& failure) {
  const std::scoped_lock lock(mutex_);
  const auto entry = askers_.extract(address);
  if (!entry) return;
  for (const auto& asker : entry.mapped())
    caf::anon_send(caf::actor_cast<caf::actor>(asker), Connected{address, failure});
}

void TcpNetwork::publish(const Endpoint& endpoint, caf::strong_actor_ptr actor) {
  const std::scoped_lock lock(mutex_);
  published_[endpoint] = std::move(actor);
}

void TcpNetwork::withdraw(const Endpoint& endpoint) {
  const std::scoped_lock lock(mutex_);
  published_.erase(endpoint);
}

caf::strong_actor_ptr TcpNetwork::look_up(const Endpoint& endpoint) {
  const std::scoped_lock lock(mutex_);
  if (const auto own = published_.find(endpoint); own != published_.end()) return own->second;
  // A process that has dialled again may come before the end of its old connection is known.
  for (const Peer& peer : peers_ | std::views::reverse) {
    if (const auto found = peer.actors.find(endpoint); found != peer.actors.end()) return found->second;
  }
  return nullptr;
}

}  // namespace flow
