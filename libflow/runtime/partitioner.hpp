#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "libflow/metrics/key_text.hpp"
#include "libflow/runtime/replay.hpp"
#include "libflow/state/key_hash.hpp"

namespace flow {

/// Shares out a batch among the subtasks of the next operator.
class Partitioner {
 public:
  virtual ~Partitioner() = default;

  /// Moves each record to one of `targets`, and gives each watermark to all of them.
  virtual void scatter(Batch& batch, std::span<const BatchPtr> targets) = 0;
  /// Gives out whatever it has held back.
  virtual void release(std::span<const BatchPtr> /*targets*/) {}
  /// The receivers may have got this far without this sender, after a restore or while it was idle.
  virtual void assume_watermark(Timestamp /*watermark*/) {}
  /// A record's key, for people to read. Empty if it does not go by keys.
  virtual std::optional<std::string> key_at(Batch& /*batch*/, std::uint32_t /*position*/) { return std::nullopt; }
};

template <class T, class KeyOf>
std::string key_text_at(Batch& batch, std::uint32_t position, KeyOf& key_of) {
  const Record<T>& record = typed<T>(batch).records()[position];
  try {
    return key_text(std::invoke(key_of, record.value));
  } catch (...) {
    throw current_error(record.origin);
  }
}

/// Moves a record to a batch that its receiver, likely on another core, has used last.
template <class T>
void hand_over(Record<T>& record, Batch& target) {
  prefetch_beyond<true>(&typed<T>(target).slot());
  typed<T>(target).push(std::move(record));
}

/// The loop of every partitioner. `before_mark` sees each watermark before the targets get it.
template <class T, class OnRecord, class BeforeMark>
void for_each_routed(Batch& batch, std::span<const BatchPtr> targets, OnRecord on_record, BeforeMark before_mark) {
  const auto route = [&](Record<T>& record) {
    on_record(record);
    return true;
  };
  Input input{.batch = batch, .limit = batch.size()};
  replay<T>(input, route, [&](Timestamp watermark) {
    before_mark(watermark);
    for (const BatchPtr& target : targets) target->mark(target->size(), watermark);
    return Progress::done;
  });
}

/// Takes the sending subtask's index, and the job's options.
using PartitionerFactory = std::function<std::unique_ptr<Partitioner>(std::uint32_t, const Options&)>;

/// `choose(value, count)` returns an index below `count`.
template <class T, class Choose>
class TypedPartitioner final : public Partitioner {
 public:
  explicit TypedPartitioner(Choose choose) : choose_(std::move(choose)) {}

  void scatter(Batch& batch, std::span<const BatchPtr> targets) override {
    const auto count = static_cast<std::uint32_t>(targets.size());
    const auto send = [&](Record<T>& record) {
      hand_over(record, *targets[choose_(std::as_const(record.value), count)]);
    };
    for_each_routed<T>(batch, targets, send, [](Timestamp) {});
  }

  std::optional<std::string> key_at(Batch& batch, std::uint32_t position) override {
    if constexpr (requires { choose_.key_of; }) return key_text_at<T>(batch, position, choose_.key_of);
    return std::nullopt;
  }

 private:
  Choose choose_;
};

template <class T, class Choose>
std::unique_ptr<Partitioner> make_partitioner(Choose choose) {
  return std::make_unique<TypedPartitioner<T, Choose>>(std::move(choose));
}

template <class KeyOf>
struct OwnerOfKey {
  KeyOf key_of;

  std::uint32_t operator()(const auto& value, std::uint32_t count) const {
    return subtask_of(key_group_of(std::invoke(key_of, value)), count);
  }
};

template <class T, class KeyOf>
PartitionerFactory by_key(KeyOf key_of) {
  return [key_of](std::uint32_t, const Options&) { return make_partitioner<T>(OwnerOfKey<KeyOf>{key_of}); };
}

template <class T>
PartitionerFactory round_robin() {
  return [](std::uint32_t sender, const Options&) {
    // Each sender starts elsewhere, so that a few records from many senders spread too.
    return make_partitioner<T>([next = sender](const T&, std::uint32_t count) mutable {
      if (next >= count) next %= count;
      return next++;
    });
  };
}

template <class T, class Choose>
PartitionerFactory by_choice(Choose choose) {
  return [choose](std::uint32_t, const Options&) {
    return make_partitioner<T>([choose = choose](const T& value, std::uint32_t count) mutable {
      const auto choice = choose(value, count);
      if (std::cmp_less(choice, 0) || std::cmp_greater_equal(choice, count)) {
        throw Error("partition_by chose subtask " + std::to_string(choice) + ", but the next operator has " +
                    std::to_string(count) + "\n  Return a number below the function's second argument.");
      }
      return static_cast<std::uint32_t>(choice);
    });
  };
}

}  // namespace flow
