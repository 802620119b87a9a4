#include "libflow/connectors/files/file_watcher.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "libflow/connectors/files/file_identity.hpp"
#include "libflow/connectors/files/file_records.hpp"
#include "libflow/formats/file_changes.hpp"
#include "libflow/formats/file_layout.hpp"
#include "libflow/formats/file_listing.hpp"

namespace flow {
namespace {

using namespace std::chrono_literals;

/// Such a file is about to get its real name.
bool is_temporary(const FileInfo& file) {
  return std::ranges::any_of(std::array{".tmp", ".part", ".partial", ".crdownload", ".filepart"},
                             [&](const char* ending) { return file.path.ends_with(ending); });
}

void set_taken(WatchedFile& known, const formats::OpenFile& text, std::uint64_t end) {
  known.head = hashed(text, 0, std::min(end, telling_bytes));
  known.tail = bytes_before(text, end);
}

}  // namespace

FileWatcher::FileWatcher(const FileInput& input, const Schema& schema, const OperatorContext& context,
                         const Bytes& memory)
    : input_(input), schema_(schema), context_(context), must_exist_(memory.empty()) {
  if (!memory.empty()) unpack_into(files_, memory, "its state");
}

Bytes FileWatcher::memory() const { return pack(files_); }

void FileWatcher::take_back(std::span<Bytes> positions) {
  // From the last, since only the end of what was taken of a file can be given back.
  for (Bytes& position : std::views::reverse(positions)) {
    if (take_back(unpack<FileSplit>(position, "its state"))) position.clear();
  }
}

bool FileWatcher::take_back(const FileSplit& listed) {
  FileSystem& files = context_.environment.files;
  const FileSplit split = under_its_present_name(listed, files, input_);
  const std::optional<FileInfo> file = files.find(split.path);
  const auto known = files_.find(listed.path);
  const bool is_last = known != files_.end() && known->second.tail.end == split.end;
  const bool gives_back = is_last && !(file && is_as_it_was(*file, known->second));
  // Beyond its header, nothing of the file has been read.
  if (gives_back && split.read.size() <= 1) {
    if (!file) context_.warn(split.path + " was removed before the job had read it");
    files_.erase(known);
    return true;
  }

  const formats::OpenFile text(files, split.path, input_.encoding);
  if (!holds_all(text, split.read)) refuse_changed(split.path);
  if (gives_back) set_taken(known->second, text, split.begin);
  return gives_back;
}

std::vector<Bytes> FileWatcher::look() {
  now_ = context_.environment.clock.now();
  auto listed = list_input_files(context_.environment.files, input_.path);
  if (std::exchange(must_exist_, false) && !listed) refuse_missing_input(input_.path);
  if (!listed) return {};
  std::erase_if(*listed, is_temporary);
  drop_aliases(*listed, context_.environment.files);

  // What was concluded from files that moved meanwhile is undone, and left to the next look.
  Files before = files_;
  const auto is_stale = [&](const FileInfo& file) {
    const auto known = before.find(file.path);
    const bool was_read = known == before.end() || !is_as_it_was(file, known->second) || known->second.unfinished;
    return was_read && has_moved(context_.environment.files, file);
  };
  try {
    const std::vector<FileSplit> splits = new_splits(*listed);
    if (std::ranges::none_of(*listed, is_stale)) return packed(splits);
  } catch (const Error&) {
    if (std::ranges::none_of(*listed, is_stale)) throw;
  }
  files_ = std::move(before);
  return {};
}

std::vector<FileSplit> FileWatcher::new_splits(const std::vector<FileInfo>& listed) {
  Files earlier = std::exchange(files_, {});
  std::vector<const FileInfo*> changed;
  for (const FileInfo& file : listed) {
    const auto known = earlier.find(file.path);
    if (known != earlier.end() && is_as_it_was(file, known->second)) {
      files_.insert(earlier.extract(known));
    } else {
      changed.push_back(&file);
    }
  }
  // Renames first: a file that has been rotated leaves its name to a new one.
  std::erase_if(changed, [&](const FileInfo* file) { return take_over_renamed(*file, earlier); });
  std::erase_if(changed, [&](const FileInfo* file) { return take_over_compressed(*file, earlier); });
  for (const FileInfo* file : changed) take_over_namesake(*file, earlier);
  for (auto& [path, missing] : earlier) {
    missing.missing_since = missing.missing_since.value_or(now_);
    if (now_ - *missing.missing_since < forget_file_after) files_.emplace(path, missing);
  }

  std::vector<FileSplit> splits;
  for (const FileInfo& file : listed) take_new_rows(file, splits);
  return splits;
}

bool FileWatcher::take_over_renamed(const FileInfo& file, Files& earlier) {
  if (file.identity == 0) return false;
  const auto renamed =
      std::ranges::find_if(earlier, [&](const auto& known) { return has_identity_of(file, known.second); });
  if (renamed == earlier.end() || !continues(file, renamed->second)) return false;
  files_[file.path] = earlier.extract(renamed).mapped();
  return true;
}

bool FileWatcher::take_over_compressed(const FileInfo& file, Files& earlier) {
  auto original = earlier.end();
  try {
    for (auto known = earlier.begin(); known != earlier.end(); ++known) {
      const std::uint64_t longest = original == earlier.end() ? 0 : original->second.tail.end;
      if (known->second.tail.end > longest && may_be_archive_of(file.path, known->first) &&
          continues(file, known->second))
        original = known;
    }
  } catch (const Error&) {
    // Half an archive: its original is still there, or is remembered.
    return false;
  }
  if (original == earlier.end() || original->first == file.path) return false;
  WatchedFile& archive = files_[file.path];
  std::tie(archive.head, archive.tail) = std::tie(original->second.head, original->second.tail);
  const std::optional<FileInfo> kept = context_.environment.files.find(original->first);
  if (!kept || !continues(*kept, original->second)) earlier.erase(original);
  return true;
}

void FileWatcher::take_over_namesake(const FileInfo& file, Files& earlier) {
  const auto known = earlier.extract(file.path);
  if (known.empty() || known.mapped().missing_since) return;
  if (!continues(file, known.mapped())) refuse_changed(file.path);
  files_[file.path] = known.mapped();
}

bool FileWatcher::continues(const FileInfo& file, const WatchedFile& known) const {
  if (known.tail.end == 0) return true;
  const formats::OpenFile text(context_.environment.files, file.path, input_.encoding);
  return is_unchanged(text, known.head) && is_unchanged(text, known.tail);
}

void FileWatcher::take_new_rows(const FileInfo& file, std::vector<FileSplit>& splits) {
  WatchedFile& known = files_[file.path];
  known.missing_since.reset();
  const bool changed = !is_as_it_was(file, known);
  if (changed || !known.unchanged_since) known.unchanged_since = now_;
  known.seen_growing |= known.size > 0 && file.size > known.size;
  note_sighting(known, file);
  if (!changed && !known.unfinished) return;
  const bool settled = has_settled(known);
  if (!changed && !settled) return;
  try {
    cut_new_rows(file, known, settled, splits);
  } catch (const FileChanged&) {
    throw;
  } catch (const Error&) {
    // Half a header or half an archive is no fault yet.
    if (settled) throw;
    known.unfinished = true;
  }
}

void FileWatcher::cut_new_rows(const FileInfo& file, WatchedFile& known, bool complete,
                               std::vector<FileSplit>& splits) const {
  const formats::OpenFile text(context_.environment.files, file.path, input_.encoding);
  const std::uint64_t size = text.plain ? file.size : text.measure();
  if (known.tail.end == 0 && !text.plain) {
    // It may be a file that has been read, and then compressed.
    const auto original = files_.find(std::filesystem::path(file.path).replace_extension());
    if (original != files_.end() && continues(file, original->second)) {
      std::tie(known.head, known.tail) = std::tie(original->second.head, original->second.tail);
    }
  }
  const formats::FileLayout layout = formats::detect_layout(text, input_, schema_, context_.options.time_zone);
  const std::uint64_t begin = std::max(start_of_new_rows(text, known.tail.end), layout.data_begin);
  const std::uint64_t end = complete ? size : end_of_whole_rows(text, layout, begin, size);
  known.unfinished = end < size;
  if (end <= begin) return;

  std::vector<FileSplit> pieces;
  cut_into_splits(text, layout, begin, end, input_.split_bytes, pieces);
  for (FileSplit& piece : pieces) {
    piece.identity = file.identity;
    // The splits before it may be forgotten by the time that an edit moves it.
    if (piece.begin > layout.data_begin) {
      piece.read = {hashed(text, 0, layout.data_begin), bytes_before(text, piece.begin)};
    } else {
      piece.read = {hashed(text, 0, std::min({piece.end, end, telling_bytes}))};
    }
  }
  set_taken(known, text, end);
  splits.insert(splits.end(), pieces.begin(), pieces.end());
}

bool FileWatcher::has_settled(const WatchedFile& file) const {
  // A writer that flushes whole buffers can leave half a row for a long time.
  const bool is_being_written = file.seen_growing || file.size % 4096 == 0;
  Timestamp since = *file.unchanged_since;
  if (file.modified != 0 && !file.seen_growing)
    since = std::min(since, Timestamp::from_millis(file.modified / 1'000'000));
  return now_ - since >= (is_being_written ? Duration(1min) : Duration(2s));
}

}  // namespace flow
