#include "tests/conformance/driver/jobs.hpp"

namespace conformance {

void Answer::write_output(const flow::Stream<Row>& rows, std::size_t time_column) {
  rows.write(flow::callback([this, time_column](Row row, flow::Timestamp time) {
    row.insert(row.begin() + static_cast<std::ptrdiff_t>(time_column), time.millis());
    const std::scoped_lock lock(mutex_);
    output.push_back(std::move(row));
  }));
}

void Answer::write_late(const Elements& records, std::optional<std::int64_t> origin) {
  records.write(flow::callback([this, origin](const Element& record, flow::Timestamp time) {
    const std::scoped_lock lock(mutex_);
    late.push_back({record.key, time.millis(), record.value});
    if (origin) late.back().push_back(*origin);
  }));
}

}  // namespace conformance
