#pragma once

// How watched and followed input tell whether a file is one that they have seen. Neither its name nor its
// `FileInfo::identity` proves that: both pass to new files. So a file that is not as it was is known by its bytes.

#include <chrono>
#include <filesystem>
#include <span>
#include <vector>

#include "libflow/formats/file_splits.hpp"
#include "messages/timestamp.hpp"

namespace flow {

/// How much of each end of a file tells it from others.
inline constexpr std::uint64_t telling_bytes = 4096;
/// A file that is being moved can escape one listing, so it is not forgotten at once.
inline constexpr Duration forget_file_after = std::chrono::minutes(1);

/// What a listing once said of a file.
template <class T>
concept Sighting = requires(T seen) {
  seen.identity;
  seen.size;
  seen.modified;
};

void note_sighting(Sighting auto& seen, const FileInfo& file) {
  seen.identity = file.identity;
  seen.size = file.size;
  seen.modified = file.modified;
}

/// Whether it is that file, under any name, and nothing has been written to it since.
bool is_as_it_was(const FileInfo& file, const Sighting auto& seen) {
  return file.identity == seen.identity && file.size == seen.size && file.modified == seen.modified;
}

/// A new file can get the identity of a deleted one, but hardly its time too.
bool has_identity_of(const FileInfo& file, const Sighting auto& seen) {
  return file.identity == seen.identity && (file.modified == seen.modified || file.size > seen.size);
}

/// Up to `count` bytes from `begin`.
ReadRange bytes_from(const formats::OpenFile& text, std::uint64_t begin, std::uint64_t count);
/// The `telling_bytes` that end at `offset`, or all before it.
ReadRange bytes_before(const formats::OpenFile& text, std::uint64_t offset);
bool holds_all(const formats::OpenFile& text, std::span<const ReadRange> ranges);

/// By its name: gzip or zstd.
bool is_readable_archive(const std::filesystem::path& path);
/// By its name: compressed in any other way.
bool is_unreadable_archive(const std::filesystem::path& path);
/// Whether compression, after a rotation or not, may have given the file at `original` that name.
bool may_be_archive_of(const std::filesystem::path& path, const std::filesystem::path& original);

/// Keeps one name of a file that has several, through links.
void drop_aliases(std::vector<FileInfo>& listed, FileSystem& files);

/// Whether the split's path leads to its file, as far as a quick look tells.
bool is_in_place(const FileSplit& split, FileSystem& files, const FileInput& input);
/// The split, in case its file has been renamed or compressed.
FileSplit under_its_present_name(FileSplit split, FileSystem& files, const FileInput& input);

}  // namespace flow
