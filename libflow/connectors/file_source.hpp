#pragma once

#include <string>
#include <utility>

#include "libflow/connectors/source.hpp"
#include "libflow/formats/file_changes.hpp"
#include "libflow/formats/file_reader.hpp"
#include "libflow/types/layout.hpp"

namespace flow {

/// Reads CSV or JSON Lines into `T`. What is not set here is worked out from each file.
/// Each method returns a changed copy.
template <class T>
class FileSource final : public Source<T> {
 public:
  explicit FileSource(FileInput input) : input_(std::move(input)) {}

  [[nodiscard]] FileSource csv() const { return with(&FileInput::format, Format::csv); }
  [[nodiscard]] FileSource json_lines() const { return with(&FileInput::format, Format::json_lines); }
  /// Each line as it is, for `files<std::string>`.
  [[nodiscard]] FileSource text() const { return with(&FileInput::format, Format::text); }
  /// Without a header, columns bind to fields by position.
  [[nodiscard]] FileSource header(bool present) const { return with(&FileInput::header, present); }
  [[nodiscard]] FileSource separator(char separator) const { return with(&FileInput::separator, separator); }
  [[nodiscard]] FileSource decimal_mark(char mark) const { return with(&FileInput::decimal_mark, mark); }
  /// A strptime pattern, or `epoch_seconds`, `epoch_millis`, `epoch_micros` or `epoch_nanos`.
  [[nodiscard]] FileSource time_format(std::string format) const {
    return with(&FileInput::time_format, std::move(format));
  }
  /// Leaves CSV text exactly as it is in the file.
  [[nodiscard]] FileSource verbatim() const { return with(&FileInput::verbatim, true); }
  /// Larger files are cut into splits, which are read in parallel. The default is 64 MiB.
  [[nodiscard]] FileSource split_bytes(std::uint64_t bytes) const { return with(&FileInput::split_bytes, bytes); }
  /// Reads a field from a column of another name.
  [[nodiscard]] FileSource column(std::string field, std::string name) const {
    FileSource changed = *this;
    changed.input_.columns.emplace_back(std::move(field), std::move(name));
    return changed;
  }

  SourceTraits traits() const override {
    return {.name = "read", .order = SplitOrder::in_turn, .blocking = true, .path = input_.path};
  }

  std::vector<Bytes> list_splits(const OperatorContext& context) const override {
    std::vector<Bytes> splits;
    for (const FileSplit& split :
         list_file_splits(context.environment.files, input_, schema_of<T>(), context.options.time_zone)) {
      splits.push_back(pack(split));
    }
    if (splits.empty()) context.warn(input_.path + " holds no records");
    return splits;
  }

  std::unique_ptr<SplitReader<T>> open(const Bytes& split, const OperatorContext& context) const override {
    return std::make_unique<Reader>(
        FileReader(context.environment.files, input_, split_in(split), schema_of<T>(), context.options.time_zone));
  }

  void resume(std::span<Bytes> positions, const OperatorContext& context) const override {
    std::vector<FileSplit> splits(positions.size());
    std::ranges::transform(positions, splits.begin(), split_in);
    fit_to_current_files(context.environment.files, splits, context.warn);
    const auto left_out =
        files_left_out(context.environment.files, input_, schema_of<T>(), context.options.time_zone, splits);
    if (!left_out.empty()) {
      context.warn("files that were not in the input when the job began are left out, such as " + left_out.front() +
                   "\n  To take them in, start over with --fresh.");
    }
    std::ranges::transform(splits, positions.begin(), [](const FileSplit& split) { return pack(split); });
  }

  std::string describe(const Bytes& split, std::uint64_t offset, const Environment& environment) const override {
    const std::string path = split_in(split).path;
    return path + ":" + std::to_string(line_at(environment.files, path, offset));
  }

 private:
  static FileSplit split_in(const Bytes& position) { return unpack<FileSplit>(position, "its state"); }

  class Reader final : public SplitReader<T> {
   public:
    explicit Reader(FileReader file) : file_(std::move(file)) {}

    ReadStatus read(SourceOutput<T>& out) override {
      while (out.wants_more()) {
        switch (file_.next(&out.slot())) {
          case FileReader::Outcome::record: out.emit_slot(file_.record_offset()); break;
          case FileReader::Outcome::bad_record: out.reject(file_.bad_record()); break;
          case FileReader::Outcome::end: return ReadStatus::ended;
        }
      }
      return ReadStatus::more;
    }

    Bytes position() const override { return pack(file_.remainder()); }

   private:
    FileReader file_;
  };

  template <class Field, class Setting>
  FileSource with(Field FileInput::* field, Setting setting) const {
    FileSource changed = *this;
    changed.input_.*field = std::move(setting);
    return changed;
  }

  FileInput input_;
};

/// The records in a file, or in all files below a folder.
template <class T>
FileSource<T> files(std::string path) {
  return FileSource<T>({.path = std::move(path)});
}

}  // namespace flow
