#include "libflow/connectors/part_writer.hpp"

#include <ranges>
#include <set>

#include <fmt/core.h>

#include "libflow/types/layout.hpp"

namespace flow {

/// What a checkpoint keeps of one subtask's output.
struct PreparedPart {
  CheckpointId checkpoint{};
  std::string folder;
  /// Empty if nothing was written.
  std::string name;
  std::uint64_t length = 0;
  /// More may be written to it, after the `length` that belongs to the checkpoint.
  bool open = false;
  /// The folder's last commit at the time. Only the first subtask knows it, and the two branches.
  CheckpointId follows{};
  std::uint64_t follows_branch = 0;
  std::uint64_t branch = 0;
};
BOOST_DESCRIBE_STRUCT(PreparedPart, (), (checkpoint, folder, name, length, open, follows, follows_branch, branch))

namespace {

constexpr std::size_t write_size = 64 << 10;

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
    claim_.emplace(context, output_.folder, output_.if_exists.value_or(context.options.if_output_exists));
  }
}

PartWriter::~PartWriter() {
  try {
    if (part_ && !part_->in_a_checkpoint) files_.remove(unfinished_path(output_.folder, part_->name));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next attempt removes it
  }
}

void PartWriter::write(const void* record) {
  if (!part_) start_part();
  format_.append(record, buffer_);
  if (buffer_.size() >= write_size) write_buffer();
}

Bytes PartWriter::prepare(const CheckpointOrder& checkpoint) {
  // Only now is it sure that this attempt had not been replaced when it listed them.
  for (const std::string& path : overwritten_) files_.remove(path);
  if (!std::exchange(overwritten_, {}).empty()) files_.sync_folder(output_.folder);
  last_checkpoint_ = checkpoint.id;
  PreparedPart prepared{.checkpoint = checkpoint.id, .folder = output_.folder, .name = {}};
  if (claim_) {
    prepared.follows = claim_->last_commit().checkpoint;
    prepared.follows_branch = claim_->last_commit().branch;
    prepared.branch = branch_;
  }
  if (!part_) return pack(prepared);
  write_buffer();
  part_->file->sync();
  if (!std::exchange(part_->in_a_checkpoint, true)) files_.sync_folder(output_.folder);
  const bool due =
      part_->length >= output_.roll_bytes || context_.environment.clock.now() - part_->started >= output_.roll_after;
  prepared.name = part_->name;
  prepared.length = part_->length;
  prepared.open = !checkpoint.closing && !due;
  if (!prepared.open) part_.reset();
  return pack(prepared);
}

void PartWriter::commit(const Bytes& prepared) {
  const PreparedPart part = read_part(prepared);
  if (!part.name.empty() && !part.open) publish(part);
  if (claim_) claim_->note_commit({part.checkpoint, part.branch});
}

void PartWriter::recover(std::span<const Bytes> prepared) {
  // The first subtask's parts come first.
  const PreparedPart first = prepared.empty() ? PreparedPart() : read_part(prepared.front());
  const Commit restored{context_.recovery.checkpoint, first.branch};
  branch_ =
      context_.options.from_savepoint.empty() ? first.branch : static_cast<std::uint64_t>(context_.task.attempt.job);
  if (claim_ && first.folder == output_.folder)
    claim_->require_history({first.follows, first.follows_branch}, restored);
  if (claim_) claim_->go_back_to(restored, branch_);
  if (output_.in_state_folder) overwritten_ = parts_to_overwrite(context_, output_.folder);
  // Latest first: of two checkpoints' shares of one file, the longer must get the name.
  std::set<std::string> seen;
  for (const Bytes& bytes : std::views::reverse(prepared)) {
    const PreparedPart part = read_part(bytes);
    if (part.name.empty() || !seen.insert(part.name).second) continue;
    if (part.open && claim_ && claim_->overwrites() && part.folder == output_.folder) take_back_if_grown(part);
    publish(part);
  }
  if (claim_ && !prepared.empty()) claim_->note_commit(restored);
  remove_abandoned_parts(context_, output_.folder);
}

void PartWriter::publish(const PreparedPart& part) {
  const std::string committed = committed_path(part.folder, part.name);
  std::string unfinished = unfinished_path(part.folder, part.name);
  if (files_.find(unfinished) && !files_.find(committed)) {
    if (part.open) {
      // A copy, since a subtask that was given up for dead may still be adding to the file.
      const std::string copy = unfinished_path(part.folder, next_name());
      copy_start(files_, std::exchange(unfinished, copy), copy, part.length);
    }
    files_.rename(unfinished, committed);
  }
  if (files_.find(committed)) return files_.sync_folder(part.folder);
  // Whoever reads the output may have moved a committed file away.
  if (!claim_ || part.folder != output_.folder || claim_->last_commit().checkpoint >= part.checkpoint) return;
  throw Error(fmt::format(
      "{} is gone, and the checkpoint counts on its records\n  Put it back, or start over with --fresh.", unfinished));
}

void PartWriter::take_back_if_grown(const PreparedPart& part) {
  const std::optional<FileInfo> committed = files_.find(committed_path(part.folder, part.name));
  if (!committed || committed->size <= part.length) return;
  const std::string unfinished = unfinished_path(part.folder, part.name);
  files_.remove(unfinished);
  files_.rename(committed->path, unfinished);
}

void PartWriter::start_part() {
  if (output_.in_state_folder) create_durable_folder(files_, output_.folder, FolderAccess::owner_only);
  std::string name = next_name();
  auto file = files_.create(unfinished_path(output_.folder, name));
  part_ = {std::move(name), std::move(file), context_.environment.clock.now()};
  if (output_.header) format_.append_header(buffer_);
}

std::string PartWriter::next_name() const { return part_name(context_, last_checkpoint_, extension(output_.format)); }

void PartWriter::write_buffer() {
  part_->file->append(buffer_);
  part_->length += buffer_.size();
  buffer_.clear();
}

}  // namespace flow
