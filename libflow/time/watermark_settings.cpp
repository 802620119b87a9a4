#include "libflow/time/watermark_settings.hpp"

#include "libflow/error.hpp"

namespace flow {

void WatermarkSettings::check_at_source() const {
  if (alignment && !declared()) {
    throw Error(
        "align(...) compares watermarks, and this strategy makes none\n"
        "  Add .out_of_order(...) or .in_order() to flow::event_time(...).");
  }
}

void WatermarkSettings::check_after_source() const {
  if (alignment) {
    throw Error(
        "align(...) pauses a source's splits, which assign_timestamps cannot do\n"
        "  Give the strategy to job.read(source, strategy) instead.");
  }
  if (basis == WatermarkBasis::source) {
    throw Error(
        "source_watermarks() takes the watermarks of a source's readers, which do not reach assign_timestamps\n"
        "  Give the strategy to job.read(source, strategy) instead.");
  }
}

}  // namespace flow
