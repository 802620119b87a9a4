#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "libflow/connectors/piped_source.hpp"

namespace flow::advice {

/// An input that is opened twice: as text for a look at its first rows, and then by the schema that those call for.
struct ExaminedInput {
  /// Its path is what messages call the input.
  FileInput format;
  std::function<std::shared_ptr<const RecordInput>(const FileInput&, const Schema&)> open;
  /// Whether its rows are messages, which have no header and whose format nothing detects.
  bool has_messages = false;
};

ExaminedInput examined_files(FileInput format);
/// What the first look takes from the pipe is kept for the second.
ExaminedInput examined_pipe(PipeSettings pipe);

/// Some hundreds of rows from the start, as they are written. `wait` is called while the input has nothing yet.
std::vector<std::string> first_rows(const ExaminedInput& input, const OperatorContext& context,
                                    const std::function<void()>& wait);

/// Opens splits as one subtask would. For one thread at a time.
class SplitOpener {
 public:
  SplitOpener(const RecordInput& input, const OperatorContext& context)
      : own_(input.for_subtask(context)), input_(own_ ? *own_ : input), context_(context) {}

  /// The reader must not outlive this.
  std::unique_ptr<RecordReader> open(const Bytes& split) const { return input_.open(split, context_); }

 private:
  std::shared_ptr<const RecordInput> own_;
  const RecordInput& input_;
  const OperatorContext& context_;
};

}  // namespace flow::advice
