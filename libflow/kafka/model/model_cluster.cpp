#include "libflow/kafka/model/model_cluster.hpp"

#include <algorithm>

#include "libflow/connectors/sink_model.hpp"
#include "libflow/state/key_hash.hpp"

namespace flow::kafka {

template <class Request>
auto ModelCluster::serve(const OperatorContext& context, Request request) {
  return call_outside(context, [&] {
    abort_overdue(context.environment.clock.now());
    return request();
  });
}

class ModelCluster::ModelFeed final : public Feed {
 public:
  ModelFeed(ModelCluster& cluster, Partition partition, std::int64_t offset)
      : cluster_(cluster), partition_(std::move(partition)), offset_(offset) {}

  Status next(MessageView& message) override {
    const Log& log = cluster_.log_of(partition_);
    if (offset_ < log.begin || offset_ > std::ssize(log.entries)) return Status::out_of_range;
    if (offset_ >= stable_end_) stable_end_ = log.stable_end();
    while (offset_ < stable_end_) {
      const Entry& entry = log.entries[static_cast<std::size_t>(offset_)];
      message = {entry.key, entry.value, entry.time, offset_++};
      if (entry.visible()) return Status::message;
    }
    message.offset = offset_;
    return Status::caught_up;
  }

 private:
  ModelCluster& cluster_;
  Partition partition_;
  std::int64_t offset_;
  std::int64_t stable_end_ = 0;
};

class ModelCluster::ModelConsumer final : public Consumer {
 public:
  ModelConsumer(ModelCluster& cluster, const OperatorContext& context) : cluster_(cluster), context_(context) {}

  std::map<std::string, std::int32_t> topics() override {
    std::map<std::string, std::int32_t> counts;
    cluster_.serve(context_, [&] {
      for (const auto& [name, logs] : cluster_.topics_) counts[name] = static_cast<std::int32_t>(logs.size());
    });
    return counts;
  }

  std::vector<std::int64_t> offsets_at(std::span<const Partition> partitions, std::int64_t time) override {
    return for_each(partitions, [&](const Partition& partition) -> std::int64_t {
      const Log& log = cluster_.log_of(partition);
      if (time < 0) return time == earliest ? log.begin : log.stable_end();
      const auto end = log.entries.begin() + log.stable_end();
      const auto found = std::find_if(log.entries.begin() + log.begin, end,
                                      [&](const Entry& entry) { return entry.time >= Timestamp::from_millis(time); });
      return found == end ? -1 : found - log.entries.begin();
    });
  }

  std::vector<std::int64_t> group_offsets(std::span<const Partition> partitions) override {
    return for_each(partitions, [&](const Partition& partition) {
      return cluster_.group_offsets_.contains(partition) ? cluster_.group_offsets_[partition] : -1;
    });
  }

  void commit_to_group(const Partition& partition, std::int64_t offset) override {
    cluster_.group_offsets_[partition] = offset;
  }

  std::unique_ptr<Feed> read(const Partition& partition, std::int64_t offset) override {
    return std::make_unique<ModelFeed>(cluster_, partition, offset);
  }

 private:
  std::vector<std::int64_t> for_each(std::span<const Partition> partitions,
                                     const std::function<std::int64_t(const Partition&)>& offset_of) {
    std::vector<std::int64_t> offsets(partitions.size());
    cluster_.serve(context_, [&] { std::ranges::transform(partitions, offsets.begin(), offset_of); });
    return offsets;
  }

  ModelCluster& cluster_;
  const OperatorContext& context_;
};

class ModelCluster::ModelProducer final : public Producer {
 public:
  ModelProducer(ModelCluster& cluster, const std::string& transactional_id, const OperatorContext& context)
      : cluster_(cluster),
        context_(context),
        id_(transactional_id.empty() ? nullptr : &cluster.ids_[transactional_id]) {
    if (id_ == nullptr) return;
    cluster_.serve(context_, [&] {
      cluster_.end_transaction(*id_, Fate::aborted);
      epoch_ = ++id_->epoch;
    });
  }

  void send(const std::string& topic, std::optional<std::int32_t> partition, const MessageView& message) override {
    unless_fenced([&] {
      const std::uint64_t hash = message.key ? hash_text(*message.key) : sent_++;
      const Partition target{topic,
                             partition.value_or(static_cast<std::int32_t>(hash % cluster_.topics_.at(topic).size()))};
      cluster_.append(target, message);
      if (id_ == nullptr) return;
      cluster_.log_of(target).entries.back().transaction = id_->open;
      if (!std::ranges::contains(id_->open->partitions, target)) id_->open->partitions.push_back(target);
    });
  }

  void flush() override {}

  void begin() override {
    unless_fenced([&] { id_->open = std::make_shared<Transaction>(Transaction{context_.environment.clock.now()}); });
  }

  void commit() override {
    unless_fenced([&] { cluster_.end_transaction(*id_, Fate::committed); });
  }

 private:
  void unless_fenced(const std::function<void()>& request) {
    cluster_.serve(context_, [&] {
      if (id_ != nullptr && id_->epoch != epoch_) throw Outage("the producer has been fenced");
      request();
    });
  }

  ModelCluster& cluster_;
  const OperatorContext& context_;
  TransactionalId* id_;
  std::uint32_t epoch_ = 0;
  std::uint64_t sent_ = 0;
};

void ModelCluster::append(const Partition& partition, const MessageView& message) {
  log_of(partition).entries.push_back(
      {std::optional<std::string>(message.key), std::optional<std::string>(message.value), message.time});
}

std::vector<std::string> ModelCluster::messages(const std::string& topic, Fate fate) const {
  std::vector<std::string> texts;
  if (!topics_.contains(topic)) return texts;
  for (const Log& log : topics_.at(topic)) {
    const auto end = fate == Fate::committed ? log.entries.begin() + log.stable_end() : log.entries.end();
    for (const Entry& entry : std::span(log.entries.begin() + log.begin, end)) {
      if (!entry.is_marker && entry.fate() == fate)
        texts.push_back((entry.key ? *entry.key + " " : "") + entry.value.value_or(""));
    }
  }
  return texts;
}

std::unique_ptr<Consumer> ModelCluster::consumer(const OperatorContext& context) {
  return std::make_unique<ModelConsumer>(*this, context);
}

std::unique_ptr<Producer> ModelCluster::producer(const std::string& transactional_id, const OperatorContext& context) {
  return std::make_unique<ModelProducer>(*this, transactional_id, context);
}

void ModelCluster::require_topic(const std::string& topic, TopicUse use, const OperatorContext& context) {
  serve(context, [&] {
    if (!topics_.contains(topic)) set_partitions(topic, use == TopicUse::output ? 3 : 1);
  });
}

std::map<std::string, std::string> ModelCluster::latest_values(const std::string& topic,
                                                               const OperatorContext& context) {
  return serve(context, [&] {
    const Log& log = log_of({topic, 0});
    if (log.stable_end() < std::ssize(log.entries)) throw Outage("a transaction is open in " + topic);
    std::map<std::string, std::string> values;
    for (const Entry& entry : std::span(log.entries).subspan(static_cast<std::size_t>(log.begin))) {
      if (entry.visible()) values[entry.key.value_or("")] = entry.value.value_or("");
    }
    return values;
  });
}

std::int64_t ModelCluster::Log::stable_end() const {
  return std::ranges::find(entries, Fate::open, &Entry::fate) - entries.begin();
}

void ModelCluster::end_transaction(TransactionalId& id, Fate fate) {
  if (!id.open) return;
  id.open->fate = fate;
  for (const Partition& partition : id.open->partitions) log_of(partition).entries.emplace_back().is_marker = true;
  id.open.reset();
}

void ModelCluster::abort_overdue(Timestamp now) {
  for (auto& [name, id] : ids_) {
    if (!id.open || now - id.open->begun < transaction_timeout) continue;
    end_transaction(id, Fate::aborted);
    ++id.epoch;
  }
}

}  // namespace flow::kafka
