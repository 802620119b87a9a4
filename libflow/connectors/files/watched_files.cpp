#include "libflow/connectors/files/file_identity.hpp"
#include "libflow/connectors/files/file_records.hpp"
#include "libflow/connectors/files/file_watcher.hpp"
#include "libflow/formats/file_changes.hpp"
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

  std::unique_ptr<RecordReader> open(const Bytes& split, const OperatorContext& context) const override {
    FileSplit located = under_its_present_name(split_in(split), context.environment.files, settings_.input);
    if (!is_in_place(located, context.environment.files, settings_.input)) refuse_changed(located.path);
    // Those first bytes served to find the file. They have not been read, and may yet be mended.
    if (located.read.size() == 1) located.read.clear();
    return std::make_unique<FileSplitReader>(open_file(located, context));
  }
};

}  // namespace

std::shared_ptr<const RecordInput> watched_files(const FileSettings& settings, const Schema& schema) {
  require_at_least(Duration(1), *settings.watch, "the interval of a watch");
  return std::make_shared<const WatchedFiles>(settings, schema);
}

}  // namespace flow
