#pragma once

#include <map>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include "libflow/connectors/source.hpp"
#include "libflow/formats/file_splits.hpp"

namespace flow {

/// What is known of one file of a watched input. The described members are stored.
struct WatchedFile {
  // As it was last seen.
  std::uint64_t size = 0;
  std::uint64_t identity = 0;
  std::int64_t modified = 0;
  /// The first and the last bytes of what has been made into splits.
  ReadRange head;
  ReadRange tail;
  /// It holds more, which could not be taken yet.
  bool unfinished = false;
  std::optional<Timestamp> missing_since;

  std::optional<Timestamp> unchanged_since;
  bool seen_growing = false;
};
BOOST_DESCRIBE_STRUCT(WatchedFile, (), (size, identity, modified, head, tail, unfinished, missing_since))

/// The split, in case its file has been renamed.
FileSplit under_its_present_name(FileSplit split, FileSystem& files, const FileInput& input);

/// Makes splits of the whole rows that appear in an input's files, and remembers a file for as long as it is there.
class FileWatcher final : public SplitFinder {
 public:
  /// Keeps references to all but `memory`.
  FileWatcher(const FileInput& input, const Schema& schema, const OperatorContext& context, const Bytes& memory);

  std::vector<Bytes> look() override;
  /// Those at the end of a file that has been edited are cut anew, which is how a bad row gets mended.
  void take_back(std::span<Bytes> positions) override;
  Bytes memory() const override;

 private:
  using Files = std::map<std::string, WatchedFile>;

  /// Returns whether the split is to be dropped.
  bool take_back(const FileSplit& listed);

  /// Takes from `earlier` what was known of the file under another name, or else under its own.
  bool take_over_renamed(const FileInfo& file, Files& earlier);
  bool take_over_compressed(const FileInfo& file, Files& earlier);
  void take_over_namesake(const FileInfo& file, Files& earlier);
  bool continues(const FileInfo& file, const WatchedFile& known) const;

  void take_new_rows(const FileInfo& file, std::vector<FileSplit>& splits);
  void cut_new_rows(const FileInfo& file, WatchedFile& known, bool complete, std::vector<FileSplit>& splits) const;
  /// Whether its writer seems to be done with it.
  bool has_settled(const WatchedFile& file) const;

  const FileInput& input_;
  const Schema& schema_;
  const OperatorContext& context_;
  Files files_;
  bool must_exist_;
  Timestamp now_;
};

}  // namespace flow
