#include "actors/transport/middleman.hpp"

#include <random>
#include <sys/socket.h>

#include <caf/actor_system_config.hpp>
#include <caf/io/basp_broker.hpp>
#include <caf/io/middleman.hpp>
#include <caf/io/network/default_multiplexer.hpp>
#include <caf/io/network/stream_impl.hpp>
#include <caf/scoped_actor.hpp>
#include <caf/send.hpp>

#include "messages/actor_interfaces.hpp"

namespace flow {
namespace {

namespace net = caf::io::network;

/// BASP files what it publishes under a port. Ours is only a label.
constexpr std::uint16_t label = 1;

struct TlsPolicy {
  explicit TlsPolicy(TlsSocket socket) : tls(std::move(socket)) {}

  net::rw_state read_some(std::size_t& count, int, void* buffer, std::size_t size) {
    return tls.read(buffer, size, count) ? net::rw_state::success : net::rw_state::failure;
  }
  net::rw_state write_some(std::size_t& count, int, const void* buffer, std::size_t size) {
    return tls.write(buffer, size, count) ? net::rw_state::success : net::rw_state::failure;
  }
  bool must_read_more(int, std::size_t) const { return tls.has_buffered(); }

  TlsSocket tls;
};

class TlsScribe final : public caf::io::scribe {
 public:
  TlsScribe(net::default_multiplexer& multiplexer, int socket, TlsSocket tls)
      : scribe(caf::io::connection_handle::from_int(next_id++)), stream_(multiplexer, socket, std::move(tls)) {}

  // BASP would allocate whatever a header announces.
  void configure_read(caf::io::receive_policy::config config) override {
    if (config.second > max_message_bytes) {
      ::shutdown(stream_.fd(), SHUT_RDWR);
      config.second = 1;
      oversized_ = true;
    }
    stream_.configure_read(config);
    if (!std::exchange(started_, true)) stream_.start(this);
  }

  bool consume(caf::execution_unit* unit, const void* bytes, std::size_t size) override {
    return oversized_ || scribe::consume(unit, bytes, size);
  }

  void graceful_shutdown() override {
    ::shutdown(stream_.fd(), SHUT_RDWR);
    detach(&stream_.backend(), false);
  }

  void ack_writes(bool enable) override { stream_.ack_writes(enable); }
  std::vector<char>& wr_buf() override { return stream_.wr_buf(); }
  std::vector<char>& rd_buf() override { return stream_.rd_buf(); }
  void flush() override { stream_.flush(this); }
  void add_to_loop() override { stream_.activate(this); }
  void remove_from_loop() override { stream_.passivate(); }
  std::string addr() const override { return {}; }
  std::uint16_t port() const override { return label; }

 private:
  /// Not the descriptor, which a new connection could have before BASP has forgotten the old one.
  static inline std::atomic<std::int64_t> next_id = 1;

  net::stream_impl<TlsPolicy> stream_;
  bool started_ = false;
  bool oversized_ = false;
};

/// CAF names a node by its host and process id, and those can be equal in two containers.
class RandomNodeId final : public caf::actor_system::module {
 public:
  explicit RandomNodeId(caf::actor_system& system) : system_(system) {}

  void init(caf::actor_system_config&) override {
    caf::node_id::default_data::host_id_type host{};
    std::random_device device;
    std::ranges::generate(host, std::ref(device));
    const_cast<caf::node_id&>(system_.node()) = caf::make_node_id(static_cast<std::uint32_t>(::getpid()), host);
  }

  void start() override {}
  void stop() override {}
  id_t id() const override { return network_manager; }
  void* subtype_ptr() override { return this; }

 private:
  caf::actor_system& system_;
};

caf::actor broker_of(caf::actor_system& system) {
  return system.middleman().named_broker<caf::io::basp_broker>(caf::atom("BASP"));
}

/// BASP keeps an actor for each node that it has ever met, and every worker and client is a new node.
void forget_lost_nodes(caf::actor_system& system) {
  system.middleman().backend().post([handle = broker_of(system)] {
    auto& broker = *caf::actor_cast<caf::io::basp_broker*>(handle);
    std::erase_if(broker.spawn_servers, [&](const auto& entry) {
      if (broker.instance.tbl().lookup_direct(entry.first)) return false;
      caf::anon_send_exit(entry.second, caf::exit_reason::kill);
      return true;
    });
  });
}

caf::io::scribe_ptr scribe_for(caf::actor_system& system, TlsSocket tls) {
  forget_lost_nodes(system);
  // CAF closes it.
  const int socket = tls.socket().release();
  auto& multiplexer = static_cast<net::default_multiplexer&>(system.middleman().backend());
  return caf::make_counted<TlsScribe>(multiplexer, socket, std::move(tls));
}

}  // namespace

void use_middleman(caf::actor_system_config& config) {
  config.load<caf::io::middleman>();
  config.set("middleman.workers", 0);
  config.module_factories.emplace_back([](caf::actor_system& system) { return new RandomNodeId(system); });
  // Not `add_message_type`, which would also compile a vector and a stream of each.
  boost::mp11::mp_for_each<NetworkMessages>([&, kind = 0]<class Message>(const Message&) mutable {
    const std::string name = "flow" + std::to_string(kind++);
    config.type_names_by_rtti.emplace(typeid(Message), name);
    config.value_factories_by_name.emplace(name, &caf::make_type_erased_value<Message>);
  });
}

void serve_over(caf::actor_system& system, TlsSocket socket, const caf::actor& greeter) {
  caf::anon_send(broker_of(system), caf::publish_atom_v, scribe_for(system, std::move(socket)), label,
                 caf::actor_cast<caf::strong_actor_ptr>(greeter), std::set<std::string>());
}

caf::actor connect_over(caf::actor_system& system, TlsSocket socket) {
  caf::actor greeter;
  const caf::scoped_actor self(system);
  self->request(broker_of(system), longest_handshake, caf::connect_atom_v, scribe_for(system, std::move(socket)), label)
      .receive([&](const caf::node_id&, const caf::strong_actor_ptr& actor,
                   const std::set<std::string>&) { greeter = caf::actor_cast<caf::actor>(actor); },
               [](const caf::error&) {});
  return greeter;
}

}  // namespace flow
