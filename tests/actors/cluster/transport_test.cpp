#include <future>

#include <caf/event_based_actor.hpp>
#include <caf/io/basp_broker.hpp>
#include <caf/io/middleman.hpp>

#include "actors/cluster/conversation.hpp"
#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

constexpr ClusterKey key{1, 2, 3};

template <class Message>
Message after_the_wire(Message message) {
  constexpr std::size_t kind = boost::mp11::mp_find<NetworkMessages, Message>::value;
  const Bytes bytes = encode_message(kind, &message);
  Message arrived;
  for (std::size_t size = 0; size < bytes.size(); ++size)
    REQUIRE_FALSE(decode_message(kind, bytes.substr(0, size), &arrived));
  arrived = {};
  REQUIRE(decode_message(kind, bytes, &arrived));
  return arrived;
}

TEST_CASE("a message crosses the network with the fields that are never stored too, and a cut one is refused") {
  const Counters counters{.records_in = 1, .wait = Wait{Timestamp::from_millis(2), Timestamp::min()}, .serial = 3};
  const UpdateTaskExecutionState update = after_the_wire(UpdateTaskExecutionState{
      .task = {{JobId{4}, 5}, VertexId{6}, 7}, .counters = counters, .cause = "why", .blame = {Origin(SplitId{8}, 9)}});
  CHECK(update.task == TaskId{{JobId{4}, 5}, VertexId{6}, 7});
  CHECK(update.counters == counters);
  CHECK(update.cause == "why");
  CHECK(update.blame.origin.split() == SplitId{8});
  CHECK(update.blame.origin.offset() == 9);
  CHECK_FALSE(update.blame.receiver);
}

TEST_CASE("an address is a host with or without a port") {
  CHECK(to_string(parse_address("head:7000")) == "head:7000");
  CHECK(to_string(parse_address("head")) == "head:6123");
  CHECK(parse_address("[::1]:7000").host == "::1");
  CHECK(to_string(parse_address("[::1]")) == "[::1]:6123");
  for (const char* text : {"", ":1", "head:", "head:x", "head:65536", "head:1x", "::1", "http://head:1"})
    CHECK_THROWS_WITH(parse_address(text), mentions("is not an address"));
}

/// A process that listens on loopback, and answers a chunk with its size.
struct Server {
  Server() {
    const auto actor = node.adopt(node.system().spawn([](caf::event_based_actor* self) -> caf::behavior {
      return {[self](const Chunk& chunk) {
        self->send(caf::actor_cast<caf::actor>(self->current_sender()), JobLog{std::to_string(chunk.bytes.size())});
      }};
    }));
    node.network().publish({"sizer"}, caf::actor_cast<caf::strong_actor_ptr>(actor));
    Descriptor socket = listen_at({"127.0.0.1", 0});
    address = to_string(own_end(socket));
    node.network().listen(std::move(socket));
  }

  ClusterNode node{key, 1};
  Address address;
};

TEST_CASE_METHOD(Server, "a peer with another protocol version is told both versions") {
  ClusterNode client(key, 1, Host::no_log, "0-old");
  CHECK_THROWS_WITH(client.network().dial(address),
                    mentions("protocol version " + protocol_version()) && mentions("0-old"));
  CHECK_FALSE(client.network().find<caf::actor>({"sizer"}));
}

TEST_CASE_METHOD(Server, "a server keeps nothing of the peers that have gone") {
  for (int peer = 0; peer < 20; ++peer) ClusterNode(key, 1).network().dial(address);
  caf::io::middleman& middleman = node.system().middleman();
  const caf::actor broker = middleman.named_broker<caf::io::basp_broker>(caf::atom("BASP"));
  std::promise<std::size_t> known;
  middleman.backend().post(
      [&] { known.set_value(caf::actor_cast<caf::io::basp_broker*>(broker)->spawn_servers.size()); });
  // The end of the last few may not have been noticed yet.
  CHECK(known.get_future().get() < 5);
}

TEST_CASE_METHOD(Server, "a frame over the limit ends its own connection and no other") {
  ClusterNode modest(key, 1);
  ClusterNode greedy(key, 1);
  modest.network().dial(address);
  greedy.network().dial(address);
  CHECK_THROWS_WITH(ask<JobLog>(greedy, "sizer", Chunk{Bytes(max_message_bytes, 'x')}), mentions("was lost"));
  CHECK(ask<JobLog>(modest, "sizer", Chunk{Bytes(5'000'000, 'x')}).text == "5000000");
}

}  // namespace
}  // namespace flow::test
