#include "libflow/connectors/files/file_identity.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "libflow/formats/file_changes.hpp"
#include "libflow/formats/file_listing.hpp"

namespace flow {
namespace {

bool is_archive_with(const FileSplit& split, const FileInfo& file, FileSystem& files, const FileInput& input) {
  // A header alone does not tell one file from another.
  const bool knows_rows = split.read.size() > 1 || (!split.read.empty() && split.read.front().end > split.begin);
  if (!knows_rows || !may_be_archive_of(file.path, split.path)) return false;
  try {
    return holds_all(formats::OpenFile(files, file.path, input.encoding), split.read);
  } catch (const Error&) {
    // It is still being written, so it is another file's.
    return false;
  }
}

}  // namespace

ReadRange bytes_from(const formats::OpenFile& text, std::uint64_t begin, std::uint64_t count) {
  std::string bytes(count, '\0');
  return hashed(text, begin, begin + text.bytes->read_at(begin, bytes));
}

ReadRange bytes_before(const formats::OpenFile& text, std::uint64_t offset) {
  return hashed(text, offset - std::min(offset, telling_bytes), offset);
}

bool holds_all(const formats::OpenFile& text, std::span<const ReadRange> ranges) {
  return std::ranges::all_of(ranges, [&](const ReadRange& range) { return is_unchanged(text, range); });
}

bool is_readable_archive(const std::filesystem::path& path) {
  return path.extension() == ".gz" || path.extension() == ".zst";
}

bool is_unreadable_archive(const std::filesystem::path& path) {
  return std::ranges::contains(std::array{".bz2", ".xz", ".lz4", ".lzma", ".zip", ".Z"}, path.extension());
}

bool may_be_archive_of(const std::filesystem::path& path, const std::filesystem::path& original) {
  return is_readable_archive(path) && path.filename().string().starts_with(original.stem().string());
}

void drop_aliases(std::vector<FileInfo>& listed, FileSystem& files) {
  std::map<std::uint64_t, FileInfo> first;
  std::erase_if(listed, [&](const FileInfo& file) {
    const auto [entry, is_first] = first.emplace(file.identity, file);
    if (is_first || file.identity == 0) return false;
    const FileInfo& other = entry->second;
    if (is_as_it_was(file, other)) return true;
    // It has just grown, or else files on two disks have one identity.
    const std::uint64_t shared = std::min({file.size, other.size, telling_bytes});
    return is_unchanged({file.path, files.open(file.path)}, hashed({other.path, files.open(other.path)}, 0, shared));
  });
}

bool is_in_place(const FileSplit& split, FileSystem& files, const FileInput& input) {
  const formats::OpenFile text(files, split.path, input.encoding);
  return std::ranges::all_of(split.read, [&](const ReadRange& range) {
    return range.end - range.begin > telling_bytes || is_unchanged(text, range);
  });
}

FileSplit under_its_present_name(FileSplit split, FileSystem& files, const FileInput& input) {
  const std::optional<FileInfo> named = files.find(split.path);
  if (split.identity == 0 || (named && named->identity == split.identity && is_in_place(split, files, input)))
    return split;
  const auto listed = list_input_files(files, input.path).value_or(std::vector<FileInfo>());
  FileSplit renamed = split;
  if (const auto same = std::ranges::find(listed, split.identity, &FileInfo::identity); same != listed.end())
    renamed.path = same->path;
  if (files.find(renamed.path) && is_in_place(renamed, files, input)) return renamed;

  // A compressed file may have left its name and its identity to new ones.
  const auto archive =
      std::ranges::find_if(listed, [&](const FileInfo& file) { return is_archive_with(split, file, files, input); });
  if (archive != listed.end()) renamed.path = archive->path;
  return renamed;
}

}  // namespace flow
