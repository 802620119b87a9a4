#include "libflow/connectors/files/rotations.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>

#include "libflow/connectors/files/file_identity.hpp"
#include "libflow/formats/values/ascii.hpp"

namespace flow {
namespace {

std::filesystem::path uncompressed(std::filesystem::path path) {
  const bool compressed = is_readable_archive(path) || is_unreadable_archive(path);
  return compressed ? path.replace_extension() : path;
}

/// If `other` is a rotation of `live`, a number that is higher for later ones.
std::optional<double> rank_of(const std::filesystem::path& other, const std::filesystem::path& live) {
  std::string added = uncompressed(other).filename();
  const std::string extension = live.extension();
  if (added.starts_with(live.filename().string())) {
    added.erase(0, live.filename().string().size());
  } else if (added.starts_with(live.stem().string()) && added.ends_with(extension)) {
    added.erase(added.size() - extension.size()).erase(0, live.stem().string().size());
    // `worker-1.log` is likelier to be another program's file than a rotation of `worker.log`.
    if (added.size() < 6 && !added.starts_with('.')) return std::nullopt;
  } else {
    return std::nullopt;
  }
  if (added.find_first_not_of("0123456789-._:T") != std::string::npos) return std::nullopt;
  std::erase_if(added, std::not_fn(formats::is_digit));
  if (added.empty()) return std::nullopt;
  // Counts go up with age, and dates go down.
  return added.size() < 5 ? -std::stod(added) : std::stod(added);
}

}  // namespace

std::vector<FileInfo> rotations_of(FileSystem& files, const std::string& path) {
  const std::filesystem::path live = path;
  const std::string folder = live.has_parent_path() ? live.parent_path() : ".";
  std::vector<FileInfo> found = files.find(folder) ? files.list(folder) : std::vector<FileInfo>();
  std::erase_if(found, [&](const FileInfo& file) { return file.kind != FileKind::file || !rank_of(file.path, live); });
  std::set<std::filesystem::path> paths;
  for (const FileInfo& file : found) paths.insert(file.path);
  // While a file is being compressed, both forms are there.
  std::erase_if(found, [&](const FileInfo& file) {
    return uncompressed(file.path) != file.path && paths.contains(uncompressed(file.path));
  });
  std::ranges::sort(found, {},
                    [&](const FileInfo& file) { return std::pair(file.modified, *rank_of(file.path, live)); });
  return found;
}

}  // namespace flow
