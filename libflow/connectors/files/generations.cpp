#include "libflow/connectors/files/generations.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "libflow/connectors/files/file_identity.hpp"
#include "libflow/error.hpp"
#include "libflow/formats/file_changes.hpp"

namespace flow {

using formats::OpenFile;

bool Generation::is_held_by(const OpenFile& text) const {
  return is_unchanged(text, head) && (offset == 0 || offset == all || text.has_byte_at(offset - 1));
}

Generation as_history(FileSystem& files, const FileInfo& rotation) {
  Generation history;
  note_sighting(history, rotation);
  history.offset = Generation::all;
  if (is_unreadable_archive(rotation.path)) return history;
  try {
    const OpenFile text(files, rotation.path);
    history.head = bytes_from(text, 0, Generation::head_bytes);
    if (history.head.end < Generation::head_bytes) history.offset = history.head.end;
  } catch (const Error&) {
    // History need not be readable. It is then known by its time.
    history.head = {};
  }
  return history;
}

std::vector<std::optional<FileInfo>> take_files_of(const std::vector<Generation>& past, const Generation& current,
                                                   std::vector<FileInfo>& rotations, FileSystem& files) {
  // One that is only a header is the start of them all, so the longest choose first.
  std::vector<std::size_t> order(past.size());
  std::ranges::iota(order, 0UZ);
  std::ranges::sort(order, {},
                    [&](std::size_t index) { return std::pair(Generation::head_bytes - past[index].head.end, index); });

  std::vector<std::optional<FileInfo>> found(past.size());
  const auto take = [&](const std::function<bool(const Generation&, const FileInfo&)>& fits) {
    for (const std::size_t index : order) {
      if (found[index]) continue;
      const auto file = std::ranges::find_if(rotations, std::bind_front(fits, past[index]));
      if (file == rotations.end()) continue;
      found[index] = std::move(*file);
      rotations.erase(file);
    }
  };
  take([](const Generation& generation, const FileInfo& file) { return is_as_it_was(file, generation); });
  take([&](const Generation& generation, const FileInfo& file) {
    if (is_unreadable_archive(file.path)) return in_seconds(file.modified) == in_seconds(generation.modified);
    if (generation.head.end == 0) return false;
    const OpenFile text(files, file.path);
    if (!generation.is_held_by(text)) return false;
    // Where both start alike, a past one gets only a file that has nothing more.
    const bool has_more = generation.offset != Generation::all && text.has_byte_at(generation.offset);
    const bool may_be_current =
        file.identity == current.identity || (has_more && current.head.end >= generation.head.end);
    return !may_be_current || current.head.end == 0 || !current.is_held_by(text);
  });
  return found;
}

}  // namespace flow
