#pragma once

#include <functional>
#include <memory>

#include "libflow/runtime/record_error.hpp"
#include "libflow/runtime/typed_batch.hpp"
#include "libflow/time/time_guard.hpp"
#include "libflow/time/watermark_generators.hpp"

namespace flow {

/// Gives the records of one split their times, and puts the split's watermarks between them.
class Stamper {
 public:
  virtual ~Stamper() = default;

  /// Stamps the main output's records, from `from` on. No watermark above `ceiling` goes downstream.
  virtual void stamp(std::uint32_t from, Timestamp ceiling) = 0;
  virtual bool periodic() const = 0;
  virtual void on_periodic(Timestamp ceiling) = 0;

  Timestamp watermark() const { return watermark_; }

 protected:
  Timestamp watermark_ = Timestamp::min();
};

/// An `event_time(...)` strategy, with its types erased.
struct TimeAssignment {
  WatermarkSettings settings;
  std::function<std::unique_ptr<Stamper>(const OperatorSetup&)> make_stamper;
};

template <class T, class TimeOf, class Generator>
class TypedStamper final : public Stamper {
 public:
  TypedStamper(const OperatorSetup& setup, const WatermarkSettings& settings, TimeOf time_of, Generator generator)
      : outputs_(setup.outputs),
        has_watermarks_(settings.active(setup.context.options)),
        guard_(settings, setup),
        time_of_(std::move(time_of)),
        generator_(std::move(generator)) {}

  void stamp(std::uint32_t from, Timestamp ceiling) override {
    if (!has_watermarks_) return stamp_each(from, [](const Record<T>&, std::uint32_t) {});
    guard_.begin_batch();
    stamp_each(from, [&](const Record<T>& record, std::uint32_t position) {
      if (!guard_.trusts(record.time)) return;
      WatermarkOutput out(watermark_, ceiling, outputs_, position + 1);
      generator_.on_event(record.value, record.time, out);
    });
    guard_.end_batch();
  }

  bool periodic() const override { return has_periodic && has_watermarks_; }

  void on_periodic([[maybe_unused]] Timestamp ceiling) override {
    if constexpr (has_periodic) {
      WatermarkOutput out(watermark_, ceiling, outputs_, outputs_[0].size());
      generator_.on_periodic(out);
    }
  }

 private:
  static constexpr bool has_periodic =
      requires(Generator generator, WatermarkOutput& out) { generator.on_periodic(out); };

  template <class Observe>
  void stamp_each(std::uint32_t position, Observe observe) {
    const std::span<Record<T>> records = typed<T>(outputs_[0]).records();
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
  bool has_watermarks_;
  TimeGuard guard_;
  TimeOf time_of_;
  Generator generator_;
};

}  // namespace flow
