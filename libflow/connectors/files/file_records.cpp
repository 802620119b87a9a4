#include "libflow/connectors/files/file_records.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "libflow/formats/file_changes.hpp"

namespace flow {

SourceTraits FileRecords::traits() const {
  return {.name = "read", .order = SplitOrder::in_turn, .blocking = true, .path = settings_.input.path};
}

std::vector<Bytes> FileRecords::list_splits(const OperatorContext& context) const {
  const auto splits = list_file_splits(context.environment.files, settings_.input, schema_, context.options.time_zone);
  if (splits.empty()) context.warn(settings_.input.path + " holds no records");
  return packed(splits);
}

void FileRecords::resume(std::vector<Bytes>& positions, const OperatorContext& context) const {
  auto splits = positions | std::views::transform(split_in) | std::ranges::to<std::vector>();
  fit_to_current_files(context.environment.files, settings_.input, schema_, context.options.time_zone, splits);
  positions = packed(splits);
}

std::string FileRecords::name_of(const Bytes& split) const {
  const FileSplit part = split_in(split);
  return part.begin == 0 ? part.path : part.path + " from byte " + std::to_string(part.begin);
}

std::string FileRecords::describe(const Bytes& split, std::uint64_t offset, const Environment& environment) const {
  const std::string path = split_in(split).path;
  return path + ":" + std::to_string(line_at(environment.files, path, offset, settings_.input.encoding));
}

std::unique_ptr<RecordReader> FileRecords::open(const Bytes& split, const OperatorContext& context) const {
  return std::make_unique<FileSplitReader>(open_file(split_in(split), context));
}

FileReader FileRecords::open_file(const FileSplit& split, const OperatorContext& context) const {
  return {context.environment.files, settings_.input, split, schema_, context.options.time_zone};
}

std::vector<Bytes> packed(const std::vector<FileSplit>& splits) {
  return splits | std::views::transform([](const FileSplit& split) { return pack(split); }) |
         std::ranges::to<std::vector>();
}

std::shared_ptr<const RecordInput> make_input(const FileSettings& settings, const Schema& schema) {
  if (std::ranges::count(std::array{settings.watch.has_value(), settings.follow, settings.replay.has_value()}, true) >
      1) {
    throw Error(settings.input.path + " can be watched, followed or replayed, but only one of them");
  }
  if (settings.watch) return watched_files(settings, schema);
  if (settings.follow) return followed_file(settings, schema);
  if (settings.replay) return replayed_files(settings, schema);
  return std::make_shared<const FileRecords>(settings, schema);
}

}  // namespace flow
