#include "libflow/advice/examined_input.hpp"

#include "libflow/connectors/file_source.hpp"

namespace flow::advice {
namespace {

constexpr std::size_t most_first_rows = 500;
constexpr std::size_t most_first_bytes = 1 << 20;

struct RecordedInflow {
  std::unique_ptr<Inflow> inflow;
  std::string start;
  int readings = 0;
};

/// Reads from the start, the first time and once more.
class Reading final : public Inflow {
 public:
  explicit Reading(std::shared_ptr<RecordedInflow> shared)
      : shared_(std::move(shared)), is_first_(shared_->readings++ == 0) {}

  std::optional<std::size_t> read(std::span<char> buffer, Duration /*patience*/) override {
    if (offset_ < shared_->start.size()) return advance(shared_->start.copy(buffer.data(), buffer.size(), offset_));
    // With nothing else to do, it waits, so that a slow sender's format is told from as many rows as a file's.
    std::optional<std::size_t> count;
    while (!count) count = shared_->inflow->read(buffer, std::chrono::seconds(1));
    if (is_first_) shared_->start.append(buffer.data(), *count);
    return advance(*count);
  }

 private:
  std::size_t advance(std::size_t count) {
    offset_ += count;
    return count;
  }

  std::shared_ptr<RecordedInflow> shared_;
  bool is_first_;
  std::size_t offset_ = 0;
};

void add_rows(RecordReader& reader, const std::function<void()>& wait, std::vector<std::string>& rows) {
  using Outcome = RecordReader::Outcome;
  std::string row;
  for (std::size_t bytes = 0; rows.size() < most_first_rows && bytes < most_first_bytes;) {
    const Outcome outcome = reader.next(&row);
    if (outcome == Outcome::ended) return;
    if (outcome == Outcome::empty || outcome == Outcome::pending) {
      wait();
      continue;
    }
    // Bytes that are not UTF-8 matter only in the time column.
    if (outcome == Outcome::bad_record) row = reader.bad_record().raw;
    bytes += row.size() + 1;
    if (!row.empty()) rows.push_back(row);
  }
}

}  // namespace

ExaminedInput examined_files(FileInput format) {
  return {std::move(format),
          [](const FileInput& input, const Schema& schema) { return make_input(FileSettings{input}, schema); }};
}

ExaminedInput examined_pipe(PipeSettings pipe) {
  const auto shared = std::make_shared<RecordedInflow>(RecordedInflow{pipe.open(), {}});
  pipe.open = [shared] { return std::make_unique<Reading>(shared); };
  return {pipe.input, [pipe](const FileInput& input, const Schema& schema) mutable {
            pipe.input = input;
            return make_input(pipe, schema);
          }};
}

std::vector<std::string> first_rows(const ExaminedInput& input, const OperatorContext& context,
                                    const std::function<void()>& wait) {
  const auto lines = input.open({.path = input.format.path, .format = Format::text, .encoding = input.format.encoding},
                                schema_of<std::string>());
  const SplitOpener opener(*lines, context);
  std::vector<std::string> rows;
  for (const Bytes& split : lines->list_splits(context)) {
    // One row may be only a header, and the next file can have other columns.
    if (rows.size() > 1) break;
    std::vector<std::string> more;
    add_rows(*opener.open(split), wait, more);
    if (more.size() > rows.size()) rows = std::move(more);
  }
  return rows;
}

}  // namespace flow::advice
