#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "libflow/formats/bad_record.hpp"
#include "libflow/formats/file_splits.hpp"

namespace flow {

/// Reads the records of one split. For one thread at a time; its calls block on the file system.
class FileReader {
 public:
  enum class Outcome : std::uint8_t { record, bad_record, end };

  /// Keeps a reference to `schema` only.
  FileReader(FileSystem& files, const FileInput& input, const FileSplit& split, const Schema& schema,
             const TimeZone& zone);
  FileReader(formats::OpenFile file, const FileInput& input, const FileSplit& split, const Schema& schema,
             const TimeZone& zone);
  FileReader(FileReader&&) noexcept;
  FileReader& operator=(FileReader&&) noexcept;
  ~FileReader();

  /// Sets every field of `record`, a value of the schema's type, and reuses the memory of its strings.
  /// A bad record leaves it partly set, and reading can go on.
  /// Throws an `Error` if the file has shrunk, or if a row is too long even to be kept as a bad record.
  Outcome next(void* record);

  /// Has `next` return that row again. Only right after it.
  void put_back();
  /// Has `next` go on past the split's end, as far as the file goes by then. Unless the file is `final`, a last row
  /// without its line end waits for the next call.
  void read_on(bool final);

  /// The row for which `next` last returned `bad_record`.
  const BadRecord& bad_record() const;
  /// Where in the file the row last returned starts.
  std::uint64_t record_offset() const;
  /// Where the next one starts.
  std::uint64_t offset() const;
  /// A split that resumes there.
  FileSplit remainder() const;

 private:
  class Rows;
  std::unique_ptr<Rows> rows_;
};

/// The line, from 1, that holds the byte at `offset`. Reads the file up to there.
std::uint64_t line_at(FileSystem& files, const std::string& path, std::uint64_t offset,
                      const std::string& encoding = {});

}  // namespace flow
