#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <boost/describe/class.hpp>

#include "libflow/formats/file_splits.hpp"
#include "libflow/operators/timestamp_operator.hpp"

namespace flow {

/// What a followed file held between two rotations, whatever its name is by now.
struct Generation {
  static constexpr std::uint64_t head_bytes = 16 << 10;
  /// The offset of one that is not to be read, however long it is.
  static constexpr std::uint64_t all = UINT64_MAX;

  // As it was last seen.
  std::uint64_t identity = 0;
  std::int64_t modified = 0;
  std::uint64_t size = 0;
  /// Its first bytes. Empty if they are unknown.
  ReadRange head;
  /// How far it has been read.
  std::uint64_t offset = 0;
  std::optional<Timestamp> missing_since;

  /// Whether the text starts with it, and reaches as far as it was read.
  bool is_held_by(const formats::OpenFile& text) const;
};
BOOST_DESCRIBE_STRUCT(Generation, (), (identity, modified, size, head, offset, missing_since))

/// Compression keeps a file's time only to the second.
constexpr std::int64_t in_seconds(std::int64_t modified) { return modified / 1'000'000'000; }

/// A rotation as if it had been read to its end.
Generation as_history(FileSystem& files, const FileInfo& rotation);

/// Takes the file of each past generation out of `rotations`, if it has one. `current` keeps its own.
std::vector<std::optional<FileInfo>> take_files_of(const std::vector<Generation>& past, const Generation& current,
                                                   std::vector<FileInfo>& rotations, FileSystem& files);

}  // namespace flow
