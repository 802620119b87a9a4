#include "libflow/sql/operators/clock_face.hpp"

namespace flow::sql {
namespace {

using namespace std::chrono_literals;

/// Longer than any stretch that clocks repeat.
constexpr auto longest_repeat = 3h;

std::chrono::local_seconds reading_of(Timestamp local) {
  return std::chrono::local_seconds(std::chrono::floor<std::chrono::seconds>(Duration(local.millis())));
}

}  // namespace

ClockFace::ClockFace(const Type& time, const TimeZone& zone)
    : zone_(zone), shifts_(time.id == TypeId::timestamp_ltz && zone.name() != TimeZone().name()) {}

const ClockFace::Minute& ClockFace::minute_of(Timestamp instant) const {
  if (recent_.instants.contains(instant)) return recent_;
  const Timestamp start(std::chrono::floor<std::chrono::minutes>(Duration(instant.millis())));
  recent_ = {{start, start + 1min}, zone_.offset_at(start), Timestamp::max()};
  Timestamp local = start + recent_.offset;
  if (zone_.repeats(reading_of(local)) && zone_.offset_of(reading_of(local)) == recent_.offset) {
    while (zone_.repeats(reading_of(local - 1min))) local = local - 1min;
    recent_.highest_watermark = local - 1ms;
  }
  return recent_;
}

Timestamp ClockFace::local_watermark(Timestamp watermark) const {
  if (!shifts_ || watermark == Timestamp::min() || watermark == Timestamp::max()) return watermark;
  const Minute& minute = minute_of(watermark);
  return std::min(watermark + minute.offset, minute.highest_watermark);
}

Timestamp ClockFace::instant(Timestamp local) const {
  if (!shifts_ || local == Timestamp::max()) return local;
  if (local == recent_end_.first) return recent_end_.second;
  Timestamp found = local - zone_.offset_of(reading_of(local));
  if (zone_.repeats(reading_of(local))) found = local - zone_.offset_at(found + longest_repeat);
  recent_end_ = {local, found};
  return found;
}

Timestamp ClockFace::append_columns(const Window& window, RowBatch& out, std::size_t first) const {
  const Timestamp last = instant(window.last());
  out.column(first).push(window.start.millis());
  out.column(first + 1).push(window.end.millis());
  out.column(first + 2).push(last.millis());
  return last;
}

}  // namespace flow::sql
