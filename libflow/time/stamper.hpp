#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "libflow/runtime/record_error.hpp"
#include "libflow/runtime/typed_batch.hpp"
#include "libflow/time/time_guard.hpp"
#include "libflow/time/watermark_generators.hpp"

namespace flow {

/// Gives the records of one split their times, and puts the split's watermarks between them.
class Stamper {
 public:
  virtual ~Stamper() = default;

  /// Stamps the main output's records from `from` up to `to`. No watermark above `ceiling` goes downstream.
  virtual void stamp(std::uint32_t from, std::uint32_t to, Timestamp ceiling) = 0;
  /// The split's reader has emitted a watermark of its own, after the records stamped so far.
  virtual void on_reader_watermark(Mark /*mark*/, Timestamp /*ceiling*/) {}
  /// Whether all times have lain beyond any watermark that the guard would let through.
  virtual bool always_ahead() const { return false; }
  virtual bool periodic() const = 0;
  virtual void on_periodic(Timestamp ceiling) = 0;

  /// What it has learned of the split's times.
  virtual Bytes save() const { return {}; }
  virtual void restore(Timestamp watermark, const Bytes& /*saved*/) { watermark_ = watermark; }

  Timestamp watermark() const { return watermark_; }
  /// The highest time that was allowed to move the watermark. Empty if it does not keep track.
  std::optional<Timestamp> highest() const { return highest_; }
  /// How far a record may now be behind that, and still be ahead of the watermark.
  virtual Duration delay() const { return highest_.value_or(watermark_) - watermark_ - Duration(1); }

 protected:
  Timestamp watermark_ = Timestamp::min();
  std::optional<Timestamp> highest_;
};

/// A time strategy, with its types erased.
struct TimeAssignment {
  WatermarkSettings settings;
  std::function<std::unique_ptr<Stamper>(const OperatorSetup&)> make_stamper;
};

template <class T, class TimeOf, class Generator>
class TypedStamper final : public Stamper {
 public:
  TypedStamper(const OperatorSetup& setup, const WatermarkSettings& settings, TimeOf time_of, Generator generator)
      : outputs_(setup.outputs),
        clock_(setup.context.environment.clock),
        has_watermarks_(settings.active(setup.context.options)),
        guard_(settings, setup),
        time_of_(std::move(time_of)),
        generator_(std::move(generator)) {}

  void stamp(std::uint32_t from, std::uint32_t to, Timestamp ceiling) override {
    if (from == to) return;
    if (has_watermarks_) {
      guard_.begin_batch();
      Timestamp highest = highest_.value_or(Timestamp::min());
      stamp_each(from, to, [&](const Record<T>& record, std::uint32_t position) {
        if (!guard_.trusts(record.time)) return;
        WatermarkOutput out = output_at(position + 1, ceiling);
        generator_.on_event(record.value, record.time, out);
        if constexpr (!knows_highest) highest = std::max(highest, record.time);
      });
      if constexpr (knows_highest) highest = generator_.highest;
      highest_ = highest;
    } else {
      stamp_each(from, to, [](const Record<T>&, std::uint32_t) {});
    }
    guard_.end_batch(outputs_[0].time_at(from));
  }

  void on_reader_watermark(Mark mark, Timestamp ceiling) override {
    if (has_watermarks_) output_at(mark.position, ceiling).emit(mark.watermark);
  }

  bool always_ahead() const override { return guard_.always_ahead(); }
  bool periodic() const override { return PeriodicGenerator<Generator> && has_watermarks_; }

  void on_periodic([[maybe_unused]] Timestamp ceiling) override {
    if constexpr (PeriodicGenerator<Generator>) {
      WatermarkOutput out = output_at(outputs_[0].size(), ceiling);
      generator_.on_periodic(out);
    }
  }

  Bytes save() const override { return to_bytes(std::pair(guard_.highest(), pack(generator_))); }

  void restore(Timestamp watermark, const Bytes& saved) override {
    watermark_ = watermark;
    if (saved.empty()) return;
    const auto [highest, generator] = from_bytes<std::pair<std::optional<Timestamp>, Bytes>>(saved);
    guard_.set_highest(highest);
    unpack_into(generator_, generator, "its watermark generator");
  }

 private:
  static constexpr bool knows_highest = std::same_as<Generator, BoundedDisorder>;

  WatermarkOutput output_at(std::uint32_t position, Timestamp ceiling) {
    return {watermark_, ceiling, outputs_, position, clock_};
  }

  template <class Observe>
  void stamp_each(std::uint32_t position, std::uint32_t end, Observe observe) {
    const std::span<Record<T>> records = typed<T>(outputs_[0]).records().first(end);
    try {
      for (; position < records.size(); ++position) {
        Record<T>& record = records[position];
        record.time = Timestamp(std::invoke(time_of_, std::as_const(record.value)));
        observe(record, position);
      }
    } catch (...) {
      throw current_error(records[position].origin);
    }
  }

  Outputs& outputs_;
  const Clock& clock_;
  bool has_watermarks_;
  TimeGuard guard_;
  TimeOf time_of_;
  Generator generator_;
};

}  // namespace flow
