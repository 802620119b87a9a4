#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include "libflow/formats/bytes/open_file.hpp"
#include "libflow/formats/file_input.hpp"
#include "libflow/formats/schema.hpp"
#include "libflow/platform/file_system.hpp"
#include "libflow/time/time_zone.hpp"

namespace flow {

namespace formats {
struct FileLayout;
}  // namespace formats

/// Bytes that have been read, so that a later change to them can be noticed.
struct ReadRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint64_t hash = 0;

  friend bool operator==(const ReadRange&, const ReadRange&) = default;
};
BOOST_DESCRIBE_STRUCT(ReadRange, (), (begin, end, hash))

/// The bytes `[begin, end)` of a file, which hold whole records. Where the size is unknown, `end` is the highest
/// number.
struct FileSplit {
  std::string path;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  /// What earlier readers of this split have taken.
  std::vector<ReadRange> read = {};
  /// Finds a watched file that has been renamed.
  std::uint64_t identity = 0;

  friend bool operator==(const FileSplit&, const FileSplit&) = default;
};
BOOST_DESCRIBE_STRUCT(FileSplit, (), (path, begin, end, read, identity))

/// The splits of every file of `input`, in order of name and offset. A file without rows has none.
/// Throws an `Error` if the path is missing, or if the start of a file shows that it cannot hold records of `schema`.
std::vector<FileSplit> list_file_splits(FileSystem& files, const FileInput& input, const Schema& schema,
                                        const TimeZone& zone);

/// Throws an `Error` if an option could be right for no file.
void check_options(const FileInput& input, const Schema& schema, const TimeZone& zone);

/// Adds splits for the rows from `begin` up to `end`. A file that is not plain gets one at most.
void cut_into_splits(const formats::OpenFile& file, const formats::FileLayout& layout, std::uint64_t begin,
                     std::uint64_t end, std::uint64_t split_bytes, std::vector<FileSplit>& splits);

/// The last line end up to `size` that ends a row. One starts at `begin`.
std::uint64_t end_of_whole_rows(const formats::OpenFile& file, const formats::FileLayout& layout, std::uint64_t begin,
                                std::uint64_t size);

}  // namespace flow
