#include "tests/support/memory_file_system.hpp"

#include <filesystem>
#include <map>
#include <mutex>
#include <set>

#include "libflow/error.hpp"

namespace flow::test {
namespace {

using Path = std::filesystem::path;
using Bytes = std::shared_ptr<std::string>;

/// One spelling for each place.
Path key_of(const std::string& path) { return (Path("/") / path / "").lexically_normal().parent_path(); }

}  // namespace

struct MemoryFileSystem::Disk {
  std::recursive_mutex mutex;
  std::map<Path, Bytes> entries{{"/", nullptr}};  // A folder has no bytes.
  std::set<Path> locked;
  std::uint64_t bytes_read = 0;

  Bytes file(const std::string& path) {
    const auto entry = entries.find(key_of(path));
    if (entry == entries.end() || !entry->second) throw Error("cannot open " + path + ": No such file or directory");
    return entry->second;
  }

  void require_folder(const std::string& path) {
    const auto entry = entries.find(key_of(path));
    if (entry == entries.end() || entry->second) throw Error("cannot open " + path + ": No such file or directory");
  }

  void link(const std::string& path, const Bytes& bytes) {
    require_folder(key_of(path).parent_path());
    if (!entries.emplace(key_of(path), bytes).second) throw Error("cannot create " + path + ": File exists");
  }
};

class MemoryFileSystem::File final : public InputFile, public OutputFile {
 public:
  File(std::shared_ptr<Disk> disk, Bytes bytes) : disk_(std::move(disk)), bytes_(std::move(bytes)) {}

  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) override {
    const std::scoped_lock guard(disk_->mutex);
    const std::size_t count = offset < bytes_->size() ? bytes_->copy(buffer.data(), buffer.size(), offset) : 0;
    disk_->bytes_read += count;
    return count;
  }

  void append(std::string_view bytes) override {
    const std::scoped_lock guard(disk_->mutex);
    bytes_->append(bytes);
  }

  void sync() override {}

 private:
  std::shared_ptr<Disk> disk_;
  Bytes bytes_;
};

class MemoryFileSystem::Lock final : public FileLock {
 public:
  Lock(std::shared_ptr<Disk> disk, Path folder) : disk_(std::move(disk)), folder_(std::move(folder)) {}
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

  ~Lock() override {
    const std::scoped_lock guard(disk_->mutex);
    disk_->locked.erase(folder_);
  }

 private:
  std::shared_ptr<Disk> disk_;
  Path folder_;
};

MemoryFileSystem::MemoryFileSystem() : disk_(std::make_shared<Disk>()) {}

void MemoryFileSystem::write(const std::string& path, std::string_view bytes) {
  const std::scoped_lock guard(disk_->mutex);
  create_folder(key_of(path).parent_path(), FolderAccess::usual);
  disk_->entries[key_of(path)] = std::make_shared<std::string>(bytes);
}

std::string MemoryFileSystem::read(const std::string& path) {
  const std::scoped_lock guard(disk_->mutex);
  return *disk_->file(path);
}

std::uint64_t MemoryFileSystem::bytes_read() const {
  const std::scoped_lock guard(disk_->mutex);
  return disk_->bytes_read;
}

std::optional<FileInfo> MemoryFileSystem::find(const std::string& path) {
  const std::scoped_lock guard(disk_->mutex);
  const auto entry = disk_->entries.find(key_of(path));
  if (entry == disk_->entries.end()) return std::nullopt;
  return entry->second ? FileInfo{path, FileKind::file, entry->second->size()} : FileInfo{path, FileKind::folder};
}

std::vector<FileInfo> MemoryFileSystem::list(const std::string& folder) {
  const std::scoped_lock guard(disk_->mutex);
  disk_->require_folder(folder);
  const Path parent = key_of(folder);
  std::vector<FileInfo> found;
  for (const auto& [path, bytes] : disk_->entries) {
    if (path != parent && path.parent_path() == parent) found.push_back(*find(Path(folder) / path.filename()));
  }
  return found;
}

std::unique_ptr<InputFile> MemoryFileSystem::open(const std::string& path) {
  const std::scoped_lock guard(disk_->mutex);
  return std::make_unique<File>(disk_, disk_->file(path));
}

std::unique_ptr<OutputFile> MemoryFileSystem::create(const std::string& path) {
  const std::scoped_lock guard(disk_->mutex);
  const auto bytes = std::make_shared<std::string>();
  disk_->link(path, bytes);
  return std::make_unique<File>(disk_, bytes);
}

void MemoryFileSystem::create_folder(const std::string& path, FolderAccess) {
  const std::scoped_lock guard(disk_->mutex);
  Path folder;
  for (const auto& part : key_of(path)) disk_->entries.emplace(folder /= part, nullptr);
  disk_->require_folder(path);
}

void MemoryFileSystem::rename(const std::string& from, const std::string& to) {
  const std::scoped_lock guard(disk_->mutex);
  disk_->link(to, disk_->file(from));
  remove(from);
}

void MemoryFileSystem::remove(const std::string& path) {
  const std::scoped_lock guard(disk_->mutex);
  const Path key = key_of(path);
  const auto next = disk_->entries.upper_bound(key);
  if (next == disk_->entries.end() || next->first.parent_path() != key) disk_->entries.erase(key);
}

void MemoryFileSystem::sync_folder(const std::string& path) {
  const std::scoped_lock guard(disk_->mutex);
  disk_->require_folder(path);
}

std::unique_ptr<FileLock> MemoryFileSystem::try_lock(const std::string& folder) {
  const std::scoped_lock guard(disk_->mutex);
  disk_->require_folder(folder);
  if (!disk_->locked.insert(key_of(folder)).second) return nullptr;
  return std::make_unique<Lock>(disk_, key_of(folder));
}

}  // namespace flow::test
