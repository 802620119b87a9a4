#pragma once

#include <map>
#include <memory>
#include <vector>

#include "actors/network.hpp"
#include "messages/actor_interfaces.hpp"

namespace flow {

struct Program;

/// The subtasks at the other ends of one subtask's channels. Within a worker a batch moves as it is; between workers
/// it is encoded, and each side keeps its own to fill again.
class Neighbors {
 public:
  Neighbors(SubtaskActor::pointer self, std::shared_ptr<const Program> program)
      : self_(self), program_(std::move(program)) {}

  /// Throws an `Outage` if one cannot be reached. Those on other workers are monitored, since a broken connection
  /// silently loses what is in flight.
  void find(Network& network, const SubmitTask& submitted);
  Address address_of(const caf::actor_addr& neighbor) const;

  void send_downstream(ChannelEvent event);
  void send_upstream(Credit credit);
  Records decode(const EncodedRecords& records);
  Credit redeem(const RemoteCredit& credit);

 private:
  struct Neighbor {
    SubtaskActor actor;
    /// Empty if it is in this worker.
    Address address;
    /// Of a receiver, those that await credit; of a sender, those that are used up.
    std::vector<BatchPtr> batches;

    bool needs_encoding(const Batch& batch) const { return !address.empty() && batch.serializable(); }
  };

  SubtaskActor::pointer self_;
  std::shared_ptr<const Program> program_;
  std::map<ChannelId, Neighbor> senders_;
  std::map<ChannelId, Neighbor> receivers_;
};

}  // namespace flow
