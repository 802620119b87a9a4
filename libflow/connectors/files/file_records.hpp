#pragma once

#include <memory>
#include <vector>

#include "libflow/connectors/file_source.hpp"
#include "libflow/formats/file_reader.hpp"
#include "libflow/types/layout.hpp"

namespace flow {

constexpr RecordReader::Outcome outcome_for(FileReader::Outcome outcome, RecordReader::Outcome at_end) {
  if (outcome == FileReader::Outcome::record) return RecordReader::Outcome::record;
  return outcome == FileReader::Outcome::end ? at_end : RecordReader::Outcome::bad_record;
}

/// Reads a `FileSplit`.
class FileSplitReader : public RecordReader {
 public:
  explicit FileSplitReader(FileReader file) : file_(std::move(file)) {}

  Outcome next(void* record) override { return outcome_for(file_.next(record), Outcome::ended); }
  const BadRecord& bad_record() const final { return file_.bad_record(); }
  std::uint64_t record_offset() const final { return file_.record_offset(); }
  Bytes position() const final { return pack(file_.remainder()); }

 protected:
  FileReader file_;
};

/// Files as they are when the job starts, or resumes.
class FileRecords : public RecordInput {
 public:
  FileRecords(FileSettings settings, const Schema& schema) : settings_(std::move(settings)), schema_(schema) {}

  SourceTraits traits() const override;
  std::vector<Bytes> list_splits(const OperatorContext& context) const override;
  void resume(std::vector<Bytes>& positions, const OperatorContext& context) const override;
  std::string name_of(const Bytes& split) const override;
  std::string describe(const Bytes& split, std::uint64_t offset, const Environment& environment) const override;
  std::unique_ptr<RecordReader> open(const Bytes& split, const OperatorContext& context) const override;

 protected:
  static FileSplit split_in(const Bytes& position) { return unpack<FileSplit>(position, "its state"); }
  FileReader open_file(const FileSplit& split, const OperatorContext& context) const;

  FileSettings settings_;
  const Schema& schema_;
};

std::vector<Bytes> packed(const std::vector<FileSplit>& splits);

std::shared_ptr<const RecordInput> watched_files(const FileSettings& settings, const Schema& schema);
std::shared_ptr<const RecordInput> followed_file(const FileSettings& settings, const Schema& schema);
std::shared_ptr<const RecordInput> replayed_files(const FileSettings& settings, const Schema& schema);

}  // namespace flow
