#include "libflow/connectors/files/other_names.hpp"

#include <algorithm>
#include <functional>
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
    const formats::OpenFile text(files, file.path, input.encoding);
    return std::ranges::all_of(split.read, std::bind_front(is_unchanged, std::cref(text)));
  } catch (const Error&) {
    // It is still being written, so it is another file's.
    return false;
  }
}

}  // namespace

bool may_be_archive_of(const std::filesystem::path& path, const std::filesystem::path& original) {
  return (path.extension() == ".gz" || path.extension() == ".zst") &&
         path.filename().string().starts_with(original.stem().string());
}

void drop_aliases(std::vector<FileInfo>& listed, FileSystem& files) {
  std::map<std::uint64_t, FileInfo> first;
  std::erase_if(listed, [&](const FileInfo& file) {
    const auto [entry, is_first] = first.emplace(file.identity, file);
    if (is_first || file.identity == 0) return false;
    const FileInfo& other = entry->second;
    if (file.size == other.size && file.modified == other.modified) return true;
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
