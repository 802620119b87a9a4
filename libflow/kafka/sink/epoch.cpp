#include "libflow/kafka/sink/epoch.hpp"

#include <sstream>
#include <zstd.h>

#include <fmt/core.h>

#include "libflow/types/serialization.hpp"

namespace flow::kafka {
namespace {

constexpr std::uint32_t no_text = UINT32_MAX;
constexpr std::size_t block_bytes = 256 << 10;

void put(std::optional<std::string_view> text, Bytes& out) {
  serialize(text ? static_cast<std::uint32_t>(text->size()) : no_text, out);
  if (text) out += *text;
}

std::optional<std::string_view> take_text(Deserializer& in) {
  const auto size = in.read<std::uint32_t>();
  return size == no_text ? std::nullopt : std::optional(in.take(size));
}

Bytes decompressed(const Bytes& block) {
  const auto size = ZSTD_getFrameContentSize(block.data(), block.size());
  Bytes messages(size < ZSTD_CONTENTSIZE_ERROR ? size : 0, '\0');
  if (ZSTD_decompress(messages.data(), messages.size(), block.data(), block.size()) != size)
    throw Error("its state is damaged");
  return messages;
}

std::string to_text(const Marker& marker) {
  return fmt::format("{} {}", std::to_underlying(marker.checkpoint), std::to_underlying(marker.run));
}

}  // namespace

void EpochMessages::add(const MessageView& message) {
  put(message.key, open_);
  put(message.value, open_);
  serialize(message.time, open_);
  if (open_.size() >= block_bytes) close_block();
}

std::vector<Bytes> EpochMessages::take() {
  if (!open_.empty()) close_block();
  closed_bytes_ = 0;
  return std::exchange(blocks_, {});
}

void EpochMessages::close_block() {
  constexpr int fastest = 1;
  Bytes room(ZSTD_compressBound(open_.size()), '\0');
  const std::size_t size = ZSTD_compress(room.data(), room.size(), open_.data(), open_.size(), fastest);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  blocks_.push_back(room.substr(0, size));
  closed_bytes_ += open_.size();
  open_.clear();
}

Markers read_markers(Cluster& cluster, const std::string& progress_topic, const OperatorContext& context) {
  Markers markers;
  for (const auto& [id, text] : cluster.latest_values(progress_topic, context)) {
    std::uint64_t checkpoint = 0;
    std::uint64_t run = 0;
    if (std::istringstream(text) >> checkpoint >> run) markers[id] = {CheckpointId{checkpoint}, JobId{run}};
  }
  return markers;
}

EpochWriter::EpochWriter(Cluster& cluster, const std::string& transactional_id, const OperatorContext& context)
    : cluster_(cluster), context_(context), producer_(cluster.producer(transactional_id, context)) {}

bool EpochWriter::has_written(const Epoch& epoch) {
  const Marker& last = marker(epoch);
  if (last.checkpoint == epoch.checkpoint && last.run != epoch.run) refuse_later_output(epoch.topic);
  return last.checkpoint >= epoch.checkpoint;
}

void EpochWriter::write(const Epoch& epoch) {
  if (marker(epoch).checkpoint < epoch.previous) {
    throw Error(
        fmt::format("{} has lost the job's markers, so it is unknown whether its last output is in {}\n"
                    "  That topic must be compacted, and never deleted. Start over with --fresh.",
                    epoch.progress_topic, epoch.topic));
  }
  const Marker next{epoch.checkpoint, epoch.run};
  producer_->begin();
  for (const Bytes& block : epoch.blocks) {
    const Bytes messages = decompressed(block);
    for (Deserializer in(messages); !in.at_end();) {
      producer_->send(epoch.topic, std::nullopt, {take_text(in), take_text(in), in.read<std::optional<Timestamp>>()});
    }
  }
  // The marker goes last, so that the transaction holds readers of markers back only for a moment.
  producer_->flush();
  producer_->send(epoch.progress_topic, 0, {epoch.transactional_id, to_text(next)});
  producer_->commit();
  marker_ = next;
}

const Marker& EpochWriter::marker(const Epoch& epoch) {
  if (!marker_) marker_ = read_markers(cluster_, epoch.progress_topic, context_)[epoch.transactional_id];
  return *marker_;
}

void refuse_later_output(const std::string& topic) {
  throw Error(fmt::format(
      "the topic {} has output that this job wrote after the checkpoint that it starts from\n"
      "  Start from a later one. To write that output again, give the sink another .transactional_id_prefix(...).",
      topic));
}

}  // namespace flow::kafka
