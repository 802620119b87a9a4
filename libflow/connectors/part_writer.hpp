#pragma once

#include <map>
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
  /// INSERT OVERWRITE: replaces the parts, whoever wrote them, in the folder and in the partitions that it writes to.
  bool replaces_table = false;
};

struct PartFile;
struct PreparedPart;

/// One subtask's files in an output folder. Each is written under a name with a leading dot, and loses it on commit,
/// when it also moves to its partition.
class PartWriter {
 public:
  PartWriter(FileOutput output, const Schema& schema, const OperatorContext& context);
  PartWriter(const PartWriter&) = delete;
  PartWriter& operator=(const PartWriter&) = delete;
  ~PartWriter();

  /// `record` points to a value of the schema's type.
  void write(const void* record);
  /// Whole lines that are encoded already. `partition` is a path below the folder, such as `day=2024-01-31`.
  void write_lines(std::string_view lines, std::string_view partition = {});
  Bytes prepare(const CheckpointOrder& checkpoint);
  void commit(const Bytes& prepared);
  void recover(std::span<const Bytes> prepared);

 private:
  struct OpenPart {
    std::string name;
    Timestamp started;
    std::string buffer = {};
    /// In a partition, null until there is something to write.
    std::unique_ptr<OutputFile> file = {};
    std::uint64_t length = 0;
    bool in_a_checkpoint = false;
  };
  using OpenParts = std::map<std::string, OpenPart, std::less<>>;

  /// Commits what the restored checkpoint has prepared, and drops all else that is unfinished.
  void finish_commits(std::span<const Bytes> prepared);
  void publish(const PreparedPart& prepared, const PartFile& part);
  void take_back_if_grown(const PartFile& part);
  OpenPart& part_for(std::string_view partition);
  std::string next_name();
  void make_room_and_write(OpenPart& part);
  void write_buffer(OpenPart& part);
  /// Makes it durable, and leaves it to the next checkpoint to commit.
  OpenParts::iterator close(OpenParts::iterator part);

  FileOutput output_;
  const OperatorContext& context_;
  FileSystem& files_;
  RecordWriter format_;
  /// The first subtask holds it for all.
  std::optional<OutputFolderClaim> claim_;
  std::uint64_t branch_ = 0;
  Commit restored_;
  /// What `recover` was given, if the folder has later output. That may be the work of an attempt that has replaced
  /// this one, so nothing is touched before the first checkpoint.
  std::optional<std::vector<Bytes>> put_off_;
  /// Later parts in a folder without a claim, to remove before the first checkpoint.
  std::vector<std::string> overwritten_;

  /// By partition.
  OpenParts parts_;
  std::size_t open_files_ = 0;
  std::vector<PartFile> closed_;
  CheckpointId last_checkpoint_ = context_.recovery.checkpoint;
  /// Since that checkpoint.
  std::uint64_t parts_begun_ = 0;
};

}  // namespace flow
