#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include "libflow/formats/file_input.hpp"
#include "libflow/formats/schema.hpp"
#include "libflow/platform/file_system.hpp"
#include "libflow/time/time_zone.hpp"

namespace flow {

/// Bytes that have been read, so that a later change to them can be noticed.
struct ReadRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint64_t hash = 0;

  friend bool operator==(const ReadRange&, const ReadRange&) = default;
};
BOOST_DESCRIBE_STRUCT(ReadRange, (), (begin, end, hash))

/// The bytes `[begin, end)` of a file, which hold whole records.
struct FileSplit {
  std::string path;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  /// What earlier readers of this split have taken.
  std::vector<ReadRange> read = {};

  friend bool operator==(const FileSplit&, const FileSplit&) = default;
};
BOOST_DESCRIBE_STRUCT(FileSplit, (), (path, begin, end, read))

/// The splits of every file of `input`, in order of name and offset. A file without rows has none.
/// Throws an `Error` if the path is missing, or if the start of a file shows that it cannot hold records of `schema`.
std::vector<FileSplit> list_file_splits(FileSystem& files, const FileInput& input, const Schema& schema,
                                        const TimeZone& zone);

/// The files of `input` that hold rows, and to which none of the `splits` belongs.
std::vector<std::string> files_left_out(FileSystem& files, const FileInput& input, const Schema& schema,
                                        const TimeZone& zone, std::span<const FileSplit> splits);

/// Whether reading `input` would take in files written to `folder`. It goes by their names, and follows no links.
bool input_includes(const std::string& input, const std::string& folder);

}  // namespace flow
