#include "actors/task_manager/neighbors.hpp"

#include <caf/typed_event_based_actor.hpp>

#include "libflow/plan/program.hpp"
#include "libflow/runtime/channels.hpp"
#include "libflow/runtime/task_link.hpp"

namespace flow {
namespace {

BatchPtr take_oldest(std::vector<BatchPtr>& batches) {
  if (batches.empty()) return nullptr;
  BatchPtr oldest = std::move(batches.front());
  batches.erase(batches.begin());
  return oldest;
}

}  // namespace

void Neighbors::find(Network& network, const SubmitTask& submitted) {
  const auto meet = [&](const TaskId& task, Neighbor& neighbor) {
    const Address& address = submitted.slots.at(task.subtask);
    neighbor.actor = network.find<SubtaskActor>({address, task});
    if (address == submitted.slots[submitted.task.subtask]) return;
    if (!neighbor.actor) throw Outage("its neighbor at " + address + " cannot be reached");
    neighbor.address = address;
    self_->monitor(neighbor.actor);
  };
  const JobGraph& graph = submitted.graph;
  for (const ChannelId& channel : input_channels(graph, submitted.task))
    meet(sender_of(graph, channel), senders_[channel]);
  for (const ChannelId& channel : output_channels(graph, submitted.task))
    meet(receiver_of(graph, channel), receivers_[channel]);
}

Address Neighbors::address_of(const caf::actor_addr& neighbor) const {
  for (const auto* side : {&senders_, &receivers_}) {
    for (const auto& [channel, known] : *side) {
      if (known.actor == neighbor) return known.address;
    }
  }
  return {};
}

void Neighbors::send_downstream(ChannelEvent event) {
  Neighbor& receiver = receivers_.at(channel_of(event));
  auto* records = std::get_if<Records>(&event);
  if (records == nullptr || !receiver.needs_encoding(*records->batch))
    return std::visit([&](auto& message) { self_->send(receiver.actor, std::move(message)); }, event);

  Bytes bytes = to_wire(*records->batch);
  if (bytes.size() > max_message_bytes / 2) {
    throw Error("it has put out " + std::to_string(bytes.size() >> 20) + " MiB at once, and at most " +
                std::to_string(max_message_bytes >> 21) + " MiB can go to another worker");
  }
  self_->send(receiver.actor, EncodedRecords{records->channel, std::move(bytes)});
  receiver.batches.push_back(std::move(records->batch));
}

void Neighbors::send_upstream(Credit credit) {
  Neighbor& sender = senders_.at(credit.channel);
  if (!sender.needs_encoding(*credit.spent)) return self_->send(sender.actor, std::move(credit));
  self_->send(sender.actor, RemoteCredit{credit.channel, credit.ahead});
  sender.batches.push_back(std::move(credit.spent));
}

Records Neighbors::decode(const EncodedRecords& records) {
  BatchPtr spare = take_oldest(senders_[records.channel].batches);
  return {records.channel, from_wire(records.batch, program_->wire_types(records.channel.edge), std::move(spare))};
}

Credit Neighbors::redeem(const RemoteCredit& credit) {
  return {credit.channel, take_oldest(receivers_[credit.channel].batches), credit.ahead};
}

}  // namespace flow
