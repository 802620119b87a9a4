#pragma once

#include <string>
#include <utility>

#include "libflow/connectors/part_writer.hpp"
#include "libflow/connectors/sink.hpp"

namespace flow {

inline SinkTraits file_sink_traits(const FileOutput& output) {
  return {.name = "write",
          .destination = output.folder,
          .single = output.in_state_folder,
          .folder = output.folder,
          .life = OutputLife::durable};
}

/// Each record is written as a `Shown`.
template <class T, class Shown = T>
class FileSink final : public Sink<T> {
 public:
  explicit FileSink(FileOutput output) : output_(std::move(output)) {}

  const FileOutput& output() const { return output_; }

  SinkTraits traits() const override { return file_sink_traits(output_); }

  std::unique_ptr<SinkWriter<T>> open(const OperatorContext& context) const override {
    return std::make_unique<Writer>(output_, context);
  }

 private:
  class Writer final : public SinkWriter<T> {
   public:
    Writer(const FileOutput& output, const OperatorContext& context) : parts_(output, schema_of<Shown>(), context) {}

    std::size_t write(std::span<Record<T>> records) override {
      for (const Record<T>& record : records) parts_.write(&record.value);
      return records.size();
    }

    Bytes prepare(const CheckpointOrder& checkpoint) override { return parts_.prepare(checkpoint); }
    void recover(std::span<const Bytes> prepared) override { parts_.recover(prepared); }
    void commit(const Bytes& prepared) override { parts_.commit(prepared); }

   private:
    PartWriter parts_;
  };

  FileOutput output_;
};

/// Where and how to write files, for records of any type. Each method returns a changed copy.
class FileTarget {
 public:
  explicit FileTarget(FileOutput output) : output_(std::move(output)) {}

  /// The default.
  [[nodiscard]] FileTarget json_lines() const { return with(&FileOutput::format, Format::json_lines); }
  [[nodiscard]] FileTarget csv() const { return with(&FileOutput::format, Format::csv); }
  /// Each `std::string` as a line.
  [[nodiscard]] FileTarget text() const { return with(&FileOutput::format, Format::text); }
  /// Whether each CSV file starts with the names of its columns, as it does by default.
  [[nodiscard]] FileTarget header(bool present) const { return with(&FileOutput::header, present); }
  /// Does not put `'` before CSV text that a spreadsheet would run as a formula.
  [[nodiscard]] FileTarget verbatim() const { return with(&FileOutput::verbatim, true); }
  /// Adds to the output of earlier runs.
  [[nodiscard]] FileTarget append() const { return with(&FileOutput::if_exists, IfOutputExists::append); }
  /// Replaces the output of earlier runs.
  [[nodiscard]] FileTarget overwrite() const { return with(&FileOutput::if_exists, IfOutputExists::overwrite); }
  /// Commits a file only at the first checkpoint at which it is this large or this old, rather than at every one.
  [[nodiscard]] FileTarget roll(std::uint64_t bytes, Duration age) const {
    return with(&FileOutput::roll_bytes, bytes).with(&FileOutput::roll_after, age);
  }

  template <class T>
  FileSink<T> sink_for() const {
    return FileSink<T>(output_);
  }

 private:
  template <class Field, class Setting>
  FileTarget with(Field FileOutput::* field, Setting setting) const {
    FileTarget changed = *this;
    changed.output_.*field = setting;
    return changed;
  }

  FileOutput output_;
};

/// Files in a folder, one or more for each subtask. A file whose name starts with a dot is not committed yet.
inline FileTarget files(std::string folder) { return FileTarget({.folder = std::move(folder)}); }

}  // namespace flow
