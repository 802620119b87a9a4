#include <algorithm>

#include "libflow/connectors/files/file_records.hpp"
#include "libflow/connectors/files/file_watcher.hpp"
#include "libflow/formats/file_changes.hpp"
#include "libflow/formats/file_listing.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow {
namespace {

class WatchedFiles final : public FileRecords {
 public:
  using FileRecords::FileRecords;

  SourceTraits traits() const override {
    SourceTraits traits = FileRecords::traits();
    traits.name = "watch";
    traits.finite = false;
    traits.discovery_interval = settings_.watch;
    return traits;
  }

  std::vector<Bytes> list_splits(const OperatorContext& context) const override {
    check_options(settings_.input, schema_, context.options.time_zone);
    return {};
  }

  std::unique_ptr<SplitFinder> watch(const Bytes& memory, const OperatorContext& context) const override {
    return std::make_unique<FileWatcher>(settings_.input, schema_, context, memory);
  }

  void resume(std::vector<Bytes>& positions, const OperatorContext& context) const override {
    for (const Bytes& position : positions) {
      const FileSplit split = located(position, context.environment.files);
      const formats::OpenFile file(context.environment.files, split.path, settings_.input.encoding);
      if (!std::ranges::all_of(split.read, std::bind_front(is_unchanged, std::cref(file)))) refuse_changed(split.path);
    }
  }

  std::unique_ptr<RecordReader> open(const Bytes& split, const OperatorContext& context) const override {
    return std::make_unique<FileSplitReader>(open_file(located(split, context.environment.files), context));
  }

 private:
  /// The split under its file's present name.
  FileSplit located(const Bytes& position, FileSystem& files) const {
    FileSplit split = split_in(position);
    const std::optional<FileInfo> named = files.find(split.path);
    if (split.identity == 0 || (named && named->identity == split.identity)) return split;
    const auto listed = list_input_files(files, settings_.input.path).value_or(std::vector<FileInfo>());
    const auto renamed = std::ranges::find(listed, split.identity, &FileInfo::identity);
    if (renamed != listed.end()) split.path = renamed->path;
    return split;
  }
};

}  // namespace

std::shared_ptr<const RecordInput> watched_files(const FileSettings& settings, const Schema& schema) {
  require_at_least(Duration(1), *settings.watch, "the interval of a watch");
  return std::make_shared<const WatchedFiles>(settings, schema);
}

}  // namespace flow
