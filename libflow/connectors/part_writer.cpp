#include "libflow/connectors/part_writer.hpp"

#include "libflow/error.hpp"

namespace flow {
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

}  // namespace

PartWriter::PartWriter(FileOutput output, const Schema& schema, const OperatorContext& context)
    : output_(std::move(output)),
      context_(context),
      files_(context.environment.files),
      format_(output_.format, schema, context.options.time_zone, output_.verbatim) {
  if (context.task.subtask == 0 && !output_.in_state_folder) {
    claim_.emplace(files_, output_.folder, output_.if_exists.value_or(context.options.if_output_exists));
  }
}

PartWriter::~PartWriter() {
  for (const std::string& name : unfinished_) {
    try {
      files_.remove(unfinished_path(output_.folder, name));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next run to claim the folder removes it
    }
  }
}

void PartWriter::write(const void* record) {
  if (!file_) start_part();
  format_.append(record, buffer_);
  if (buffer_.size() >= write_size) write_buffer();
}

Bytes PartWriter::prepare() {
  if (!file_) return {};
  write_buffer();
  file_->sync();
  file_.reset();
  files_.sync_folder(output_.folder);
  return unfinished_.back();
}

void PartWriter::commit(const Bytes& prepared) {
  if (!prepared.empty()) {
    const std::string committed = committed_path(output_.folder, prepared);
    if (!files_.find(committed)) files_.rename(unfinished_path(output_.folder, prepared), committed);
    files_.sync_folder(output_.folder);
    std::erase(unfinished_, prepared);
  }
  if (claim_) claim_->remove_replaced_output();
}

void PartWriter::start_part() {
  if (output_.in_state_folder) files_.create_folder(output_.folder, FolderAccess::owner_only);
  const std::string name = part_name(context_.task, parts_started_++, extension(output_.format));
  file_ = files_.create(unfinished_path(output_.folder, name));
  unfinished_.push_back(name);
  if (output_.header) format_.append_header(buffer_);
}

void PartWriter::write_buffer() {
  file_->append(buffer_);
  buffer_.clear();
}

}  // namespace flow
