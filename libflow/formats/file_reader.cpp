#include "libflow/formats/file_reader.hpp"

#include <simdjson.h>

#include "libflow/formats/bytes/lines.hpp"
#include "libflow/formats/csv/csv_decoder.hpp"
#include "libflow/formats/file_changes.hpp"
#include "libflow/formats/file_layout.hpp"
#include "libflow/formats/json/json_decoder.hpp"
#include "libflow/formats/values/ascii.hpp"

namespace flow {

using namespace formats;

class FileReader::Rows {
 public:
  Rows(OpenFile file, FileInput input, const FileSplit& split, const Schema& schema, const TimeZone& zone)
      : input_(std::move(input)),
        file_(std::move(file)),
        layout_(detect_layout(file_, input_, schema, zone)),
        split_(split),
        window_(file_, std::max(split.begin, layout_.data_begin), split.end),
        lines_(file_, layout_.line_end),
        scanner_(layout_.csv.dialect),
        csv_(layout_.csv, input_, zone),
        json_(schema, input_, zone),
        begin_(window_.offset()) {
    window_.hash_into(hash_);
    if (split_.read.empty()) split_.read.push_back(hashed(file_, 0, layout_.data_begin));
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
  FileWindow& window() { return window_; }

  FileSplit remainder() {
    window_.update_hash();
    FileSplit rest = split_;
    if (rest.end == FileWindow::end_of_file && window_.exhausted()) rest.end = window_.offset();
    rest.begin = std::min(window_.offset(), rest.end);
    if (window_.offset() > begin_) rest.read.push_back({begin_, window_.offset(), hash_.value()});
    return rest;
  }

 private:
  Outcome next_csv(void* record) {
    while (take([this] { return window_.take_row([this](std::string_view bytes) { return scanner_.scan(bytes); }); })) {
      if (!csv_.is_blank(scanner_)) return csv_.decode(scanner_, record) ? Outcome::record : reject(csv_.fault());
    }
    return Outcome::end;
  }

  Outcome next_json(void* record) {
    while (take_line()) {
      if (!trimmed(row_).empty()) return json_.decode_line(row_, record) ? Outcome::record : reject(json_.fault());
    }
    return Outcome::end;
  }

  Outcome next_text(std::string& record) {
    if (!take_line()) return Outcome::end;
    if (!simdjson::validate_utf8(row_)) return reject({{}, excerpt(row_) + " " + not_utf8});
    record = row_;
    return Outcome::record;
  }

  bool take_line() {
    return take([this] { return window_.take_line(layout_.line_end); });
  }

  /// Sets `row_`, unless there is no further whole row.
  template <class TakeRow>
  bool take(TakeRow take_row) {
    if (window_.bytes().empty() && !window_.holds_the_end()) window_.extend();
    if (window_.exhausted()) return false;
    row_offset_ = window_.offset();
    const std::optional<std::string_view> row = take_row();
    if (!row) {
      if (window_.awaits_more()) return false;
      refuse_long_record(file_.path, line());
    }
    row_ = *row;
    if (row_.ends_with('\r')) row_.remove_suffix(1);
    return true;
  }

  std::uint64_t line() { return file_.line_at ? file_.line_at(row_offset_) : lines_.line_at(row_offset_); }

  Outcome reject(const Fault& fault) {
    bad_record_ = {file_.path, line(), fault.column, fault.cause, std::string(row_)};
    return Outcome::bad_record;
  }

  FileInput input_;
  OpenFile file_;
  FileLayout layout_;
  FileSplit split_;
  FileWindow window_;
  LineCounter lines_;
  RowScanner scanner_;
  CsvDecoder csv_;
  JsonDecoder json_;
  std::uint64_t begin_;
  RunningHash hash_;
  /// Without its line end.
  std::string_view row_;
  std::uint64_t row_offset_ = 0;
  BadRecord bad_record_;
};

FileReader::FileReader(FileSystem& files, const FileInput& input, const FileSplit& split, const Schema& schema,
                       const TimeZone& zone)
    : FileReader(OpenFile(files, split.path, input.encoding), input, split, schema, zone) {}

FileReader::FileReader(OpenFile file, const FileInput& input, const FileSplit& split, const Schema& schema,
                       const TimeZone& zone)
    : rows_(std::make_unique<Rows>(std::move(file), input, split, schema, zone)) {}

FileReader::FileReader(FileReader&&) noexcept = default;
FileReader& FileReader::operator=(FileReader&&) noexcept = default;
FileReader::~FileReader() = default;

FileReader::Outcome FileReader::next(void* record) { return rows_->next(record); }
void FileReader::put_back() { rows_->window().rewind_to(record_offset()); }
void FileReader::read_on(bool final) { rows_->window().grow_to(FileWindow::end_of_file, final); }
std::uint64_t FileReader::offset() const { return rows_->window().offset(); }
const BadRecord& FileReader::bad_record() const { return rows_->bad_record(); }
std::uint64_t FileReader::record_offset() const { return rows_->row_offset(); }
FileSplit FileReader::remainder() const { return rows_->remainder(); }

std::uint64_t line_at(FileSystem& files, const std::string& path, std::uint64_t offset, const std::string& encoding) {
  const OpenFile file(files, path, encoding);
  FileWindow head(file, 0, FileWindow::end_of_file);
  return LineCounter(file, find_line_end(head)).line_at(offset);
}

}  // namespace flow
