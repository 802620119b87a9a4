#pragma once

#include <algorithm>

#include "libflow/time/stamper.hpp"

namespace flow {

/// Gives records the clock's time, and keeps the watermark just behind it. Whichever split a record comes from, it is
/// stamped later than the subtask's watermark, so other splits set no ceiling.
template <class T>
class IngestionStamper final : public Stamper {
 public:
  IngestionStamper(const OperatorSetup& setup, const WatermarkSettings& settings)
      : outputs_(setup.outputs),
        clock_(setup.context.environment.clock),
        has_watermarks_(settings.active(setup.context.options)) {}

  void stamp(std::uint32_t from, std::uint32_t to, Timestamp /*ceiling*/) override {
    if (from == to) return;
    read_clock(from);
    for (Record<T>& record : typed<T>(outputs_[0]).records().subspan(from, to - from)) record.time = now_;
  }

  bool periodic() const override { return has_watermarks_; }
  void on_periodic(Timestamp /*ceiling*/) override { read_clock(outputs_[0].size()); }

 private:
  void read_clock(std::uint32_t position) {
    // The wall clock may be set back.
    now_ = std::max({clock_.now(), now_, std::max(watermark_, outputs_.watermark()) + Duration(1)});
    if (!has_watermarks_) return;
    watermark_ = now_ - Duration(1);
    outputs_.mark_main(position, watermark_);
  }

  Outputs& outputs_;
  const Clock& clock_;
  bool has_watermarks_;
  Timestamp now_ = Timestamp::min();
};

}  // namespace flow
