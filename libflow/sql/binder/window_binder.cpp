#include <fmt/format.h>

#include "libflow/sql/binder/query_binder.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow::sql {
namespace {

Duration bind_length(const syntax::Expression& length) {
  const Scope no_columns;
  const Expression value = ExpressionBinder(no_columns, nullptr).bind(length);
  if (value.type().id == TypeId::month_interval) {
    refuse_at(length.place, "a window of months or years", "Group by FLOOR(time TO MONTH) or the like.");
  }
  if (value.type().is_number()) fail_at(length.place, "a window's length needs a unit, as in INTERVAL '10' SECOND");
  return Duration(constant_number(value, length.place, "a window's length"));
}

std::shared_ptr<const WindowGrid> grid_of(std::string_view function, std::vector<Duration> lengths) {
  if (function == "TUMBLE") lengths.insert(lengths.begin(), lengths.front());
  const Duration step = lengths[0];
  const Duration size = lengths[1];
  const Duration offset = lengths.size() > 2 ? lengths[2] : Duration(0);
  if (function != "CUMULATE") return std::make_shared<SlidingGrid>(size, step, offset);
  auto grid = std::make_shared<CumulatingGrid>(std::make_shared<SlidingGrid>(size, size, offset), step);
  if (size % step != Duration(0)) throw Error("the size of CUMULATE must be a multiple of its step");
  return grid;
}

}  // namespace

Windowing bind_windows(const std::string& function, const Expression& time, std::span<const syntax::Expression> lengths,
                       const Place& place) {
  const std::size_t needed = function == "HOP" || function == "CUMULATE" ? 2 : 1;
  if (lengths.size() < needed || lengths.size() > needed + (function == "SESSION" ? 0 : 1)) {
    fail_at(place, fmt::format("{} takes a time and {}", function, needed == 1 ? "an interval" : "two intervals"));
  }
  if (!time.type().is_timestamp()) {
    fail_at(place,
            fmt::format("{} needs a time attribute, and {} is {}", function, to_string(time), to_string(time.type())));
  }
  std::vector<Duration> spans;
  std::vector<std::string> texts;
  for (const syntax::Expression& length : lengths)
    texts.push_back(flow::to_string(spans.emplace_back(bind_length(length))));

  Windowing windows{time, fmt::format("{}({})", function, fmt::join(texts, ", "))};
  at_place(place, [&] {
    if (function == "SESSION") {
      windows.gap = require_at_least(Duration(1), spans.front(), "a session's gap");
    } else {
      windows.grid = grid_of(function, spans);
    }
  });
  return windows;
}

RelationPtr windowed(const Place& place, const RelationPtr& input, Windowing windows) {
  const Fields added = window_fields(windows.time.type());
  if (windows.time.type().ticks_per_milli() != 1) windows.time = cast(windows.time, added.back().type);
  return extended(place, std::move(windows), input, added);
}

}  // namespace flow::sql
