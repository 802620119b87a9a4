#include <fmt/core.h>

#include "libflow/connectors/files/file_records.hpp"
#include "libflow/connectors/files/follower.hpp"
#include "libflow/connectors/files/rotations.hpp"
#include "libflow/formats/file_listing.hpp"

namespace flow {
namespace {

using formats::OpenFile;

class FollowedFile final : public FileRecords {
 public:
  using FileRecords::FileRecords;

  SourceTraits traits() const override {
    return {.name = "follow",
            .finite = false,
            .blocking = true,
            .poll_interval = Duration(20),
            .path = settings_.input.path};
  }

  std::vector<Bytes> list_splits(const OperatorContext& context) const override {
    const std::string& path = settings_.input.path;
    check_options(settings_.input, schema_, context.options.time_zone);
    const std::optional<FileInfo> file = context.environment.files.find(path);
    if (file ? file->kind != FileKind::file : is_pattern(path)) {
      throw Error(path + " is not one file, so it cannot be followed\n  Watch it instead.");
    }
    if (!file) refuse_missing_input(path);
    if (!OpenFile(context.environment.files, path, settings_.input.encoding).plain) {
      throw Error(path + " is compressed or not UTF-8, so it cannot be followed\n  Watch it instead.");
    }
    FollowedPlace start{.current = {}, .past = {}, .since = file->modified};
    for (const FileInfo& rotation : rotations_of(context.environment.files, path)) {
      if (rotation.size > 0) start.past.push_back(as_history(context.environment.files, rotation));
    }
    return {pack(start)};
  }

  void resume(std::vector<Bytes>&, const OperatorContext&) const override {}

  std::string name_of(const Bytes&) const override { return settings_.input.path; }

  std::string describe(const Bytes&, std::uint64_t offset, const Environment&) const override {
    return fmt::format("{}, or a rotation of it, at byte {}", settings_.input.path, offset);
  }

  std::unique_ptr<RecordReader> open(const Bytes& split, const OperatorContext& context) const override {
    return follow(settings_.input, schema_, unpack<FollowedPlace>(split, "its state"), context);
  }
};

}  // namespace

std::shared_ptr<const RecordInput> followed_file(const FileSettings& settings, const Schema& schema) {
  return std::make_shared<const FollowedFile>(settings, schema);
}

}  // namespace flow
