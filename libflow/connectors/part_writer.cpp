#include "libflow/connectors/part_writer.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "libflow/types/layout.hpp"

namespace flow {

struct PartFile {
  std::string partition;
  std::string name;
  std::uint64_t length = 0;
  /// More may be written to it, after the `length` that belongs to the checkpoint.
  bool open = false;
};
BOOST_DESCRIBE_STRUCT(PartFile, (), (partition, name, length, open))

/// What a checkpoint keeps of one subtask's output.
struct PreparedPart {
  CheckpointId checkpoint{};
  std::string folder;
  /// These three are a `PartFile` in no partition. The name is empty if there is none.
  std::string name;
  std::uint64_t length = 0;
  bool open = false;
  /// The folder's last commit at the time. Only the first subtask knows it, and the two branches.
  CheckpointId follows{};
  std::uint64_t follows_branch = 0;
  std::uint64_t branch = 0;
  std::vector<PartFile> others = {};

  void add(const PartFile& part) {
    if (!part.partition.empty() || !name.empty()) return others.push_back(part);
    std::tie(name, length, open) = std::tie(part.name, part.length, part.open);
  }

  std::vector<PartFile> files() const {
    std::vector<PartFile> all = others;
    if (!name.empty()) all.push_back({{}, name, length, open});
    return all;
  }
};
BOOST_DESCRIBE_STRUCT(PreparedPart, (),
                      (checkpoint, folder, name, length, open, follows, follows_branch, branch, others))

namespace {

constexpr std::size_t write_size = 64 << 10;
/// For each subtask. A process may usually have 1,024.
constexpr std::size_t most_open_files = 48;

std::string_view extension(Format format) {
  switch (format) {
    case Format::csv: return "csv";
    case Format::json_lines: return "jsonl";
    case Format::text: break;
  }
  return "txt";
}

PreparedPart read_part(const Bytes& prepared) { return unpack<PreparedPart>(prepared, "its state"); }

void copy_start(FileSystem& files, const std::string& from, const std::string& to, std::uint64_t length) {
  const auto source = files.open(from);
  const auto copy = files.create(to);
  std::string buffer;
  for (std::uint64_t offset = 0; offset < length; offset += buffer.size()) {
    buffer.resize(std::min<std::uint64_t>(length - offset, 16 * write_size));
    if (source->read_at(offset, buffer) < buffer.size()) throw Error(from + " is shorter than a checkpoint says");
    copy->append(buffer);
  }
  copy->sync();
}

}  // namespace

PartWriter::PartWriter(FileOutput output, const Schema& schema, const OperatorContext& context)
    : output_(std::move(output)),
      context_(context),
      files_(context.environment.files),
      format_(output_.format, schema, context.options.time_zone, output_.verbatim) {
  if (context.task.subtask == 0 && !output_.in_state_folder) {
    claim_.emplace(context, output_.folder, output_.if_exists.value_or(context.options.if_output_exists),
                   output_.replaces_table);
  }
}

PartWriter::~PartWriter() {
  try {
    for (const auto& [partition, part] : parts_) {
      if (part.file && !part.in_a_checkpoint) files_.remove(unfinished_path(output_.folder, part.name));
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next attempt removes it
  }
}

void PartWriter::write(const void* record) {
  OpenPart& part = parts_.empty() ? part_for({}) : parts_.begin()->second;
  format_.append(record, part.buffer);
  if (part.buffer.size() >= write_size) make_room_and_write(part);
}

void PartWriter::write_lines(std::string_view lines, std::string_view partition) {
  OpenPart& part = part_for(partition);
  part.buffer += lines;
  if (part.buffer.size() >= write_size) make_room_and_write(part);
}

Bytes PartWriter::prepare(const CheckpointOrder& checkpoint) {
  // Only now is it sure that this attempt had not been replaced when it listed the folder.
  remove_for_good(files_, std::exchange(overwritten_, {}));
  if (const auto restored = std::exchange(put_off_, std::nullopt)) {
    claim_->go_back_to(restored_);
    finish_commits(*restored);
  }
  last_checkpoint_ = checkpoint.id;
  parts_begun_ = 0;
  PreparedPart prepared{.checkpoint = checkpoint.id, .folder = output_.folder, .name = {}};
  if (claim_) {
    prepared.follows = claim_->last_commit().checkpoint;
    prepared.follows_branch = claim_->last_commit().branch;
    prepared.branch = branch_;
  }
  bool has_new_file = !closed_.empty();
  for (auto entry = parts_.begin(); entry != parts_.end();) {
    OpenPart& part = entry->second;
    has_new_file |= !part.in_a_checkpoint;
    const bool due = part.length + part.buffer.size() >= output_.roll_bytes ||
                     context_.environment.clock.now() - part.started >= output_.roll_after;
    if (checkpoint.closing || due || (!part.file && open_files_ >= most_open_files)) {
      entry = close(entry);
      continue;
    }
    write_buffer(part);
    part.file->sync();
    part.in_a_checkpoint = true;
    prepared.add({entry++->first, part.name, part.length, true});
  }
  if (has_new_file) files_.sync_folder(output_.folder);
  for (const PartFile& part : std::exchange(closed_, {})) prepared.add(part);
  return pack(prepared);
}

void PartWriter::commit(const Bytes& prepared) {
  const PreparedPart part = read_part(prepared);
  for (const PartFile& file : part.files()) {
    if (!file.open) publish(part, file);
  }
  if (claim_) claim_->note_commit({part.checkpoint, part.branch});
}

void PartWriter::recover(std::span<const Bytes> prepared) {
  // The first subtask's parts come first.
  const PreparedPart first = prepared.empty() ? PreparedPart() : read_part(prepared.front());
  restored_ = {context_.recovery.checkpoint, first.branch};
  branch_ = context_.options.from_savepoint.empty() ? first.branch : std::to_underlying(context_.task.attempt.job);
  if (claim_ && first.folder == output_.folder)
    claim_->require_history({first.follows, first.follows_branch}, restored_);
  if (output_.in_state_folder) overwritten_ = parts_to_overwrite(context_, output_.folder);
  if (!claim_ || !claim_->is_ahead()) return finish_commits(prepared);
  claim_->require_leave_to_go_back(branch_);
  put_off_.emplace(prepared.begin(), prepared.end());
}

void PartWriter::finish_commits(std::span<const Bytes> prepared) {
  // Latest first: of two checkpoints' shares of one file, the longer must get the name.
  std::set<std::string> seen;
  for (const Bytes& bytes : std::views::reverse(prepared)) {
    const PreparedPart part = read_part(bytes);
    for (const PartFile& file : part.files()) {
      if (!seen.insert(file.name).second) continue;
      if (file.open && claim_ && claim_->overwrites() && part.folder == output_.folder) take_back_if_grown(file);
      publish(part, file);
    }
  }
  if (claim_ && !prepared.empty()) claim_->note_commit(restored_);
  remove_abandoned_parts(context_, output_.folder);
}

void PartWriter::publish(const PreparedPart& prepared, const PartFile& part) {
  const std::string folder = partition_path(prepared.folder, part.partition);
  const std::string committed = committed_path(folder, part.name);
  std::string unfinished = unfinished_path(prepared.folder, part.name);
  if (files_.find(unfinished) && !files_.find(committed)) {
    if (part.open) {
      // A copy, since a subtask that was given up for dead may still be adding to the file.
      const std::string copy = unfinished_path(prepared.folder, next_name());
      copy_start(files_, std::exchange(unfinished, copy), copy, part.length);
    }
    if (!part.partition.empty()) create_durable_folder(files_, folder, FolderAccess::usual);
    files_.rename(unfinished, committed);
  }
  if (files_.find(committed)) {
    if (output_.replaces_table && !part.partition.empty()) remove_parts_of_others(context_, folder);
    return files_.sync_folder(folder);
  }
  // Whoever reads the output may have moved a committed file away.
  if (!claim_ || prepared.folder != output_.folder || claim_->last_commit().checkpoint >= prepared.checkpoint) return;
  throw Error(fmt::format(
      "{} is gone, and the checkpoint counts on its records\n  Put it back, or start over with --fresh.", unfinished));
}

void PartWriter::take_back_if_grown(const PartFile& part) {
  const std::optional<FileInfo> committed =
      files_.find(committed_path(partition_path(output_.folder, part.partition), part.name));
  if (!committed || committed->size <= part.length) return;
  const std::string unfinished = unfinished_path(output_.folder, part.name);
  files_.remove(unfinished);
  files_.rename(committed->path, unfinished);
}

auto PartWriter::part_for(std::string_view partition) -> OpenPart& {
  if (const auto found = parts_.find(partition); found != parts_.end()) return found->second;
  if (output_.in_state_folder) create_durable_folder(files_, output_.folder, FolderAccess::owner_only);
  OpenPart& part = parts_.emplace(partition, OpenPart{next_name(), context_.environment.clock.now()}).first->second;
  if (output_.header) format_.append_header(part.buffer);
  // There may be more partitions than a process can have files open, so theirs are made late.
  if (partition.empty()) write_buffer(part);
  return part;
}

std::string PartWriter::next_name() {
  const std::string number = parts_begun_++ == 0 ? "" : fmt::format("{:05}.", parts_begun_);
  return part_name(context_, last_checkpoint_, number + std::string(extension(output_.format)));
}

void PartWriter::make_room_and_write(OpenPart& part) {
  if (!part.file && open_files_ >= most_open_files) {
    close(std::ranges::find_if(parts_, [](const auto& other) { return other.second.file != nullptr; }));
  }
  write_buffer(part);
}

void PartWriter::write_buffer(OpenPart& part) {
  if (!part.file) {
    part.file = files_.create(unfinished_path(output_.folder, part.name));
    ++open_files_;
  }
  part.file->append(part.buffer);
  part.length += part.buffer.size();
  part.buffer.clear();
}

auto PartWriter::close(OpenParts::iterator part) -> OpenParts::iterator {
  write_buffer(part->second);
  part->second.file->sync();
  closed_.push_back({part->first, part->second.name, part->second.length});
  --open_files_;
  return parts_.erase(part);
}

}  // namespace flow
