#include "libflow/formats/file_reader.hpp"

#include <simdjson.h>

#include "libflow/formats/bytes/lines.hpp"
#include "libflow/formats/csv/csv_decoder.hpp"
#include "libflow/formats/file_layout.hpp"
#include "libflow/formats/json/json_decoder.hpp"
#include "libflow/formats/values/ascii.hpp"

namespace flow {

using namespace formats;

class FileReader::Rows {
 public:
  Rows(FileSystem& files, FileInput input, const FileSplit& split, const Schema& schema, const TimeZone& zone)
      : input_(std::move(input)),
        file_(files, split.path),
        layout_(detect_layout(file_, input_, schema, zone)),
        end_(split.end),
        window_(file_, std::max(split.begin, layout_.data_begin), split.end),
        lines_(file_, layout_.line_end),
        scanner_(layout_.csv.dialect),
        csv_(layout_.csv, input_, zone),
        json_(schema, input_, zone),
        begin_(window_.offset()),
        read_before_(split.read) {
    window_.hash_into(hash_);
    if (read_before_.empty())
      read_before_.push_back({0, layout_.data_begin, hash_range(*file_.bytes, 0, layout_.data_begin).value_or(0)});
  }

  Outcome next(void* record) {
    switch (layout_.format) {
      case Format::csv: return next_csv(record);
      case Format::json_lines: return next_json(record);
      case Format::text: return next_text(*static_cast<std::string*>(record));
    }
    return Outcome::end;
  }

  const BadRecord& bad_record() const { return bad_record_; }
  std::uint64_t row_offset() const { return row_offset_; }

  FileSplit remainder() {
    window_.update_hash();
    FileSplit rest{file_.path, std::min(window_.offset(), end_), end_, read_before_};
    if (window_.offset() > begin_) rest.read.push_back({begin_, window_.offset(), hash_.value()});
    return rest;
  }

 private:
  Outcome next_csv(void* record) {
    while (start_row()) {
      const auto row = checked(window_.take_row([this](std::string_view bytes) { return scanner_.scan(bytes); }));
      if (!csv_.is_blank(scanner_)) return csv_.decode(scanner_, record) ? Outcome::record : reject(row, csv_.fault());
    }
    return Outcome::end;
  }

  Outcome next_json(void* record) {
    while (start_row()) {
      const auto line = checked(window_.take_line(layout_.line_end));
      if (!trimmed(line).empty())
        return json_.decode_line(line, record) ? Outcome::record : reject(line, json_.fault());
    }
    return Outcome::end;
  }

  Outcome next_text(std::string& record) {
    if (!start_row()) return Outcome::end;
    const auto line = checked(window_.take_line(layout_.line_end));
    if (!simdjson::validate_utf8(line)) return reject(line, {{}, excerpt(line) + " " + not_utf8});
    record = line;
    return Outcome::record;
  }

  bool start_row() {
    if (window_.exhausted()) return false;
    row_offset_ = window_.offset();
    return true;
  }

  /// The row without the carriage return of a CRLF.
  std::string_view checked(std::optional<std::string_view> row) {
    if (!row) refuse_long_record(file_.path, lines_.line_at(row_offset_));
    if (row->ends_with('\r')) row->remove_suffix(1);
    return *row;
  }

  Outcome reject(std::string_view row, const Fault& fault) {
    bad_record_ = {file_.path, lines_.line_at(row_offset_), fault.column, fault.cause, std::string(row)};
    return Outcome::bad_record;
  }

  FileInput input_;
  OpenFile file_;
  FileLayout layout_;
  std::uint64_t end_;
  FileWindow window_;
  LineCounter lines_;
  RowScanner scanner_;
  CsvDecoder csv_;
  JsonDecoder json_;
  std::uint64_t begin_;
  std::vector<ReadRange> read_before_;
  RunningHash hash_;
  std::uint64_t row_offset_ = 0;
  BadRecord bad_record_;
};

FileReader::FileReader(FileSystem& files, const FileInput& input, const FileSplit& split, const Schema& schema,
                       const TimeZone& zone)
    : rows_(std::make_unique<Rows>(files, input, split, schema, zone)) {}

FileReader::FileReader(FileReader&&) noexcept = default;
FileReader& FileReader::operator=(FileReader&&) noexcept = default;
FileReader::~FileReader() = default;

FileReader::Outcome FileReader::next(void* record) { return rows_->next(record); }
const BadRecord& FileReader::bad_record() const { return rows_->bad_record(); }
std::uint64_t FileReader::record_offset() const { return rows_->row_offset(); }
FileSplit FileReader::remainder() const { return rows_->remainder(); }

std::uint64_t line_at(FileSystem& files, const std::string& path, std::uint64_t offset) {
  const OpenFile file(files, path);
  FileWindow head(file, 0, FileWindow::end_of_file);
  return LineCounter(file, find_line_end(head)).line_at(offset);
}

}  // namespace flow
