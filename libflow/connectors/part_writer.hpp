#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libflow/connectors/output_folder.hpp"
#include "libflow/formats/record_writer.hpp"
#include "libflow/runtime/operator_context.hpp"
#include "messages/checkpoint.hpp"

namespace flow {

struct FileOutput {
  std::string folder;
  Format format = Format::json_lines;
  bool header = true;
  bool verbatim = false;
  /// Overrides the job's option.
  std::optional<IfOutputExists> if_exists = {};
  /// The folder is this run's own, inside the state folder: private, and made only for a first record.
  bool in_state_folder = false;
  /// A part is committed by the first checkpoint at which it is this large or this old.
  std::uint64_t roll_bytes = 0;
  Duration roll_after{};
};

struct PreparedPart;

/// One subtask's files in an output folder. Each is written under a name with a leading dot, and loses it on commit.
class PartWriter {
 public:
  PartWriter(FileOutput output, const Schema& schema, const OperatorContext& context);
  PartWriter(const PartWriter&) = delete;
  PartWriter& operator=(const PartWriter&) = delete;
  ~PartWriter();

  /// `record` points to a value of the schema's type.
  void write(const void* record);
  Bytes prepare(const CheckpointOrder& checkpoint);
  void commit(const Bytes& prepared);
  void recover(std::span<const Bytes> prepared);

 private:
  struct OpenPart {
    std::string name;
    std::unique_ptr<OutputFile> file;
    Timestamp started;
    std::uint64_t length = 0;
    bool in_a_checkpoint = false;
  };

  void publish(const PreparedPart& part);
  void take_back_if_grown(const PreparedPart& part);
  void start_part();
  std::string next_name() const;
  void write_buffer();

  FileOutput output_;
  const OperatorContext& context_;
  FileSystem& files_;
  RecordWriter format_;
  /// The first subtask holds it for all.
  std::optional<OutputFolderClaim> claim_;
  std::uint64_t branch_ = 0;
  /// Later parts in a folder without a claim, to remove before the first checkpoint.
  std::vector<std::string> overwritten_;

  std::string buffer_;
  std::optional<OpenPart> part_;
  /// At most one part is begun after each checkpoint.
  CheckpointId last_checkpoint_ = context_.recovery.checkpoint;
};

}  // namespace flow
