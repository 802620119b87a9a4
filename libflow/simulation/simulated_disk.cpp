#include "libflow/simulation/simulated_disk.hpp"

#include <algorithm>
#include <filesystem>

#include "libflow/error.hpp"

namespace flow {
namespace {

/// One spelling for each place.
std::string key_of(const std::string& path) {
  const bool normal = path.starts_with('/') && !path.ends_with('/') && !path.ends_with('.') && !path.contains("//") &&
                      !path.contains("./");
  return normal ? path : (std::filesystem::path("/") / path / "").lexically_normal().parent_path().string();
}

std::string folder_of(const std::string& key) { return key.substr(0, std::max<std::size_t>(key.rfind('/'), 1)); }

std::string as_prefix(const std::string& folder) { return folder.ends_with('/') ? folder : folder + '/'; }

FileInfo info_of(std::string path, const SimulatedDisk::FilePtr& file) {
  if (!file) return {std::move(path), FileKind::folder};
  return {std::move(path), FileKind::file, file->bytes.size()};
}

bool tear(SimulatedDisk::File& file, Dice& dice) {
  if (file.synced == file.bytes.size()) return false;
  const std::size_t length = dice.one_in(2) ? file.synced : dice.between(file.synced, file.bytes.size() - 1);
  if (dice.one_in(4)) file.bytes.resize(file.synced);
  file.bytes.resize(length);
  file.synced = length;
  return true;
}

}  // namespace

class SimulatedDisk::Lock final : public FileLock {
 public:
  Lock(std::set<std::string>& locked, std::string folder) : locked_(locked), folder_(std::move(folder)) {}
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() override { locked_.erase(folder_); }

 private:
  std::set<std::string>& locked_;
  std::string folder_;
};

std::optional<FileInfo> SimulatedDisk::find(const std::string& path) const {
  const auto entry = entries_.find(key_of(path));
  if (entry == entries_.end()) return std::nullopt;
  return info_of(path, entry->second);
}

std::vector<FileInfo> SimulatedDisk::list(const std::string& folder) const {
  const std::string prefix = as_prefix(key_of(folder));
  std::vector<FileInfo> found;
  for (auto entry = entries_.upper_bound(prefix); entry != entries_.end() && entry->first.starts_with(prefix);
       ++entry) {
    const std::string name = entry->first.substr(prefix.size());
    if (!name.contains('/')) found.push_back(info_of(as_prefix(folder) + name, entry->second));
  }
  return found;
}

SimulatedDisk::FilePtr SimulatedDisk::file(const std::string& path) const {
  const auto entry = entries_.find(key_of(path));
  return entry == entries_.end() ? nullptr : entry->second;
}

void SimulatedDisk::add_output(const std::string& folder) { outputs_.push_back(as_prefix(key_of(folder))); }

bool SimulatedDisk::is_output(const std::string& path) const {
  return std::ranges::any_of(outputs_,
                             [&](const std::string& folder) { return as_prefix(key_of(path)).starts_with(folder); });
}

SimulatedDisk::FilePtr SimulatedDisk::create(const std::string& path, NodeId writer) {
  auto created = std::make_shared<File>(File{.writer = writer});
  link(path, created);
  unsynced_.push_back({created, {}, key_of(path)});
  return created;
}

void SimulatedDisk::create_folder(const std::string& path) {
  const std::string key = key_of(path);
  if (entries_.contains(key)) return require_folder(path);
  create_folder(folder_of(key));
  entries_.emplace(key, nullptr);
  unsynced_.push_back({nullptr, {}, key});
}

void SimulatedDisk::rename(const std::string& from, const std::string& to) {
  const FilePtr moved = file(from);
  if (!moved) throw Error("cannot create " + to + ": No such file or directory");
  link(to, moved);
  entries_.erase(key_of(from));
  unsynced_.push_back({moved, key_of(from), key_of(to)});
}

void SimulatedDisk::remove(const std::string& path) {
  const auto entry = entries_.find(key_of(path));
  if (entry == entries_.end() || !is_empty(entry->first)) return;
  unsynced_.push_back({entry->second, entry->first, {}});
  entries_.erase(entry);
}

void SimulatedDisk::sync_folder(const std::string& path) {
  require_folder(path);
  std::erase_if(unsynced_, [folder = key_of(path)](const Move& move) {
    return folder_of(move.to.empty() ? move.from : move.to) == folder;
  });
}

std::unique_ptr<FileLock> SimulatedDisk::try_lock(const std::string& folder) {
  require_folder(folder);
  if (!locked_.insert(key_of(folder)).second) return nullptr;
  return std::make_unique<Lock>(locked_, key_of(folder));
}

bool SimulatedDisk::lose_unsynced_bytes(NodeId writer, Dice& dice) {
  bool lost = false;
  for (const auto& [path, content] : entries_) {
    if (content && content->writer == writer) lost |= tear(*content, dice);
  }
  return lost;
}

bool SimulatedDisk::lose_unsynced_names(Dice& dice) {
  bool lost = false;
  for (; !unsynced_.empty(); unsynced_.pop_back()) {
    if (dice.one_in(2)) lost |= undo(unsynced_.back());
  }
  return lost;
}

void SimulatedDisk::require_folder(const std::string& path) const {
  const auto entry = entries_.find(key_of(path));
  if (entry == entries_.end() || entry->second) throw Error("cannot open " + path + ": No such file or directory");
}

void SimulatedDisk::link(const std::string& path, const FilePtr& file) {
  require_folder(folder_of(key_of(path)));
  if (!entries_.emplace(key_of(path), file).second) throw Error("cannot create " + path + ": File exists");
}

bool SimulatedDisk::is_empty(const std::string& key) const {
  const auto next = entries_.upper_bound(as_prefix(key));
  return next == entries_.end() || !next->first.starts_with(as_prefix(key));
}

/// A move stands if a later one has built on it.
bool SimulatedDisk::undo(const Move& move) {
  if (!move.to.empty() && (!entries_.contains(move.to) || file(move.to) != move.file)) return false;
  if (!move.from.empty()) {
    if (!entries_.contains(folder_of(move.from)) || !entries_.emplace(move.from, move.file).second) return false;
  }
  if (move.to.empty()) return true;
  std::erase_if(entries_, [&, below = as_prefix(move.to)](const auto& entry) {
    return entry.first == move.to || entry.first.starts_with(below);
  });
  return true;
}

}  // namespace flow
