#include "libflow/time/alignment.hpp"

namespace flow {
namespace {

/// Often enough that the other readers, when they keep the same pace, hear of progress before they reach their limit.
constexpr int reports_per_drift = 4;

}  // namespace

bool ReaderAlignment::take_report(Timestamp held, bool paused) {
  if (held == reported_) return false;
  const bool rose_a_little = reported_ && held > *reported_ && held - *reported_ < drift_ / reports_per_drift;
  if (rose_a_little && !paused) return false;
  reported_ = held;
  return true;
}

void Stride::observe(std::uint32_t records_read, Duration watermark_moved) {
  if (records_read == 0) return;
  // It grows only by steps, since a few records with one time say little about the next.
  double records = std::max(records_, 2 * records_read);
  if (watermark_moved > Duration(0)) {
    records = std::min(records, records_read * (std::chrono::duration<double>(drift_) / watermark_moved));
  }
  records_ = std::max(static_cast<std::uint32_t>(records), 1U);
}

}  // namespace flow
