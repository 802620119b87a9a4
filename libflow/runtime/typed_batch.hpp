#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <span>
#include <utility>
#include <vector>

#include "libflow/types/footprint.hpp"
#include "libflow/types/serialization.hpp"
#include "messages/batch.hpp"
#include "messages/origin.hpp"

namespace flow {

template <class T>
struct Record {
  T value{};
  /// `Timestamp::min()` in a stream without timestamps.
  Timestamp time;
  Origin origin;
};

/// Records are assigned into slots that outlive them, so a recycled batch reuses even their strings' memory.
/// There is always a free slot after the last record.
template <class T>
class TypedBatch final : public Batch {
  static_assert(std::semiregular<T>, "flow: a stream's records must be default-constructible and copyable");

 public:
  explicit TypedBatch(BatchLayout layout) : Batch(layout) {
    if (layout_.capacity == 0) layout_.capacity = default_capacity;
    restart();
  }

  std::span<Record<T>> records() { return {slots_.data(), size_}; }

  /// For a writer that will overdraw it by far, where growing in steps would copy and fragment much.
  void make_room_for(std::size_t more) {
    if (size_ + more < slots_.size()) return;
    slots_.resize(size_ + more + 1);
    set_limit();
  }

  /// The free slot, which holds some older record. `commit()` keeps what was put there.
  Record<T>& slot() { return slots_[size_]; }

  void commit() {
    if constexpr (!std::is_trivially_copyable_v<T>) {
      heap_bytes_ += heap_bytes(slot().value);
      full_ |= heap_bytes_ >= max_heap_bytes;
    }
    if (++size_ == limit_) [[unlikely]]
      reach_limit();
  }

  template <class Value>
  void push(Value&& value, Timestamp time, Origin origin) {
    Record<T>& record = slot();
    record.value = std::forward<Value>(value);
    record.time = time;
    record.origin = origin;
    commit();
  }

  void push(Record<T>&& record) {
    slot() = std::move(record);
    commit();
  }

  void push_if(bool keep, Record<T>&& record) {
    if constexpr (std::is_trivially_copyable_v<T> && sizeof(T) <= 128) {
      // A copy costs less than a branch that the processor cannot predict.
      slot() = record;
      size_ += static_cast<std::uint32_t>(keep);
      if (size_ == limit_) [[unlikely]]
        reach_limit();
    } else if (keep) {
      push(std::move(record));
    }
  }

  Timestamp time_at(std::uint32_t position) const override { return slots_[position].time; }
  std::size_t bytes() const override {
    return size_ * sizeof(Record<T>) + heap_bytes_ + (partials_ ? partials_->bytes() : 0);
  }

  BatchPtr make_empty() const override { return std::make_shared<TypedBatch>(layout_); }

  void clear() override {
    // A batch that met huge records, or was overdrawn, gives the memory back.
    if (heap_bytes_ >= 2 * max_heap_bytes || slots_.size() > 4 * std::size_t{layout_.capacity} + first_slots) {
      slots_ = std::vector<Record<T>>();
    }
    restart();
  }

  void swap(Batch& batch) noexcept override {
    auto& other = static_cast<TypedBatch&>(batch);
    std::swap(slots_, other.slots_);
    std::swap(marks_, other.marks_);
    std::swap(partials_, other.partials_);
    std::swap(combined_, other.combined_);
    std::swap(size_, other.size_);
    std::swap(limit_, other.limit_);
    std::swap(heap_bytes_, other.heap_bytes_);
    std::swap(full_, other.full_);
  }

  void copy_from(const Batch& batch) override {
    const auto& other = static_cast<const TypedBatch&>(batch);
    clear();
    for (const Record<T>& record : std::span(other.slots_).first(other.size_)) {
      push(record.value, record.time, record.origin);
    }
    marks_ = other.marks_;
  }

  bool serializable() const override { return Serializable<T>; }

  void write_records([[maybe_unused]] Bytes& out) const override {
    if constexpr (Serializable<T>) {
      serialize(size_, out);
      for (std::uint32_t index = 0; index < size_; ++index) {
        serialize(slots_[index].value, out);
        serialize(slots_[index].time, out);
        serialize(std::bit_cast<std::uint64_t>(slots_[index].origin), out);
      }
    }
  }

  void read_records([[maybe_unused]] Deserializer& in) override {
    if constexpr (Serializable<T>) {
      for (auto left = in.read<std::uint32_t>(); left > 0; --left) {
        in.read_into(slot().value);
        in.read_into(slot().time);
        slot().origin = std::bit_cast<Origin>(in.read<std::uint64_t>());
        commit();
      }
    }
  }

 private:
  static constexpr std::uint32_t first_slots = 8;
  static constexpr std::uint32_t default_capacity =
      std::clamp<std::size_t>((128 << 10) / sizeof(Record<T>), 1024, 4096);

  void restart() {
    size_ = 0;
    heap_bytes_ = 0;
    marks_.clear();
    partials_.reset();
    combined_ = 0;
    full_ = false;
    if (slots_.empty()) slots_.resize(first_slots);
    set_limit();
  }

  [[gnu::noinline]] void reach_limit() {
    full_ |= size_ >= layout_.capacity;
    if (size_ == slots_.size()) slots_.resize(size_ + std::min(size_, std::max(size_ / 4, 256U)));
    set_limit();
  }

  void set_limit() {
    limit_ = static_cast<std::uint32_t>(slots_.size());
    if (size_ < layout_.capacity) limit_ = std::min(limit_, layout_.capacity);
  }

  std::vector<Record<T>> slots_;
  /// The next size at which the batch is full or needs more slots: one comparison serves both.
  std::uint32_t limit_ = 0;
  std::size_t heap_bytes_ = 0;
};

template <class T>
TypedBatch<T>& typed(Batch& batch) {
  return static_cast<TypedBatch<T>&>(batch);
}

template <class T>
BatchPtr make_batch(BatchLayout layout) {
  return std::make_shared<TypedBatch<T>>(layout);
}

}  // namespace flow
