#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include <flow/flow.hpp>

#include "tests/conformance/driver/case.hpp"

namespace conformance {

using Row = std::vector<std::int64_t>;
using Elements = flow::TimedStream<Element>;

/// The rows of a case, as its job's sinks get them.
class Answer {
 public:
  /// Writes each row with its record's time inserted as column `time_column`.
  void write_output(const flow::Stream<Row>& rows, std::size_t time_column);
  /// Writes each record, followed by `origin` if there is one.
  void write_late(const Elements& records, std::optional<std::int64_t> origin = {});

  std::vector<Row> output;
  std::vector<Row> late;

 private:
  std::mutex mutex_;
};

/// Each adds the case's operator after `input`.
void add_time_windows(const Case& test, const Elements& input, Answer& answer);
void add_count_windows(const Case& test, const Elements& input, Answer& answer);
void add_window_join(const Case& test, const Elements& input, Answer& answer);
void add_interval_join(const Case& test, const Elements& input, Answer& answer);
void add_inactivity(const Case& test, const Elements& input, Answer& answer);

inline bool is_on_grid(const WindowSpec& spec) { return spec.type == "tumbling" || spec.type == "sliding"; }

inline flow::SlidingGrid grid_of(const WindowSpec& spec) {
  return (spec.type == "tumbling" ? flow::tumbling(spec.size) : flow::sliding(spec.size, spec.slide))
      .offset(spec.offset);
}

/// Both kinds of session as one type, which halves the operators to compile.
struct GapOf {
  std::optional<flow::Duration> fixed;

  explicit GapOf(const WindowSpec& spec) : fixed(spec.type == "session" ? std::optional(spec.gap) : std::nullopt) {}

  flow::Duration operator()(const Element& record) const { return fixed.value_or(flow::Duration(record.value)); }
  flow::Duration operator()(const flow::Either<Element, Element>& record) const {
    return (*this)(record.left ? *record.left : *record.right);
  }
};

}  // namespace conformance
