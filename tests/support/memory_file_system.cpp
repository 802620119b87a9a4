#include "tests/support/memory_file_system.hpp"

#include <filesystem>
#include <mutex>

#include "libflow/error.hpp"
#include "libflow/simulation/simulated_disk.hpp"

namespace flow::test {

/// The simulator's disk, which here never loses power, made safe for threads.
struct MemoryFileSystem::Disk {
  std::recursive_mutex mutex;
  SimulatedDisk content;
  std::uint64_t bytes_read = 0;

  SimulatedDisk::FilePtr file(const std::string& path) const {
    if (auto found = content.file(path)) return found;
    throw Error("cannot open " + path + ": No such file or directory");
  }
};

class MemoryFileSystem::File final : public InputFile, public OutputFile {
 public:
  File(std::shared_ptr<Disk> disk, SimulatedDisk::FilePtr file) : disk_(std::move(disk)), file_(std::move(file)) {}

  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) override {
    const std::scoped_lock guard(disk_->mutex);
    const std::size_t count = file_->read_at(offset, buffer);
    disk_->bytes_read += count;
    return count;
  }

  void append(std::string_view bytes) override {
    const std::scoped_lock guard(disk_->mutex);
    file_->bytes += bytes;
  }

  void sync() override {}

 private:
  std::shared_ptr<Disk> disk_;
  SimulatedDisk::FilePtr file_;
};

class MemoryFileSystem::Lock final : public FileLock {
 public:
  Lock(std::shared_ptr<Disk> disk, std::unique_ptr<FileLock> held) : disk_(std::move(disk)), held_(std::move(held)) {}
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;

  ~Lock() override {
    const std::scoped_lock guard(disk_->mutex);
    held_.reset();
  }

 private:
  std::shared_ptr<Disk> disk_;
  std::unique_ptr<FileLock> held_;
};

MemoryFileSystem::MemoryFileSystem() : disk_(std::make_shared<Disk>()) {}

void MemoryFileSystem::write(const std::string& path, std::string_view bytes) {
  const std::scoped_lock guard(disk_->mutex);
  disk_->content.create_folder(std::filesystem::path(path).parent_path());
  disk_->content.remove(path);
  disk_->content.create(path, 0)->bytes = bytes;
}

std::string MemoryFileSystem::read(const std::string& path) {
  const std::scoped_lock guard(disk_->mutex);
  return disk_->file(path)->bytes;
}

std::uint64_t MemoryFileSystem::bytes_read() const {
  const std::scoped_lock guard(disk_->mutex);
  return disk_->bytes_read;
}

std::optional<FileInfo> MemoryFileSystem::find(const std::string& path) {
  const std::scoped_lock guard(disk_->mutex);
  return disk_->content.find(path);
}

std::vector<FileInfo> MemoryFileSystem::list(const std::string& folder) {
  const std::scoped_lock guard(disk_->mutex);
  disk_->content.require_folder(folder);
  return disk_->content.list(folder);
}

std::unique_ptr<InputFile> MemoryFileSystem::open(const std::string& path) {
  const std::scoped_lock guard(disk_->mutex);
  return std::make_unique<File>(disk_, disk_->file(path));
}

std::unique_ptr<OutputFile> MemoryFileSystem::create(const std::string& path) {
  const std::scoped_lock guard(disk_->mutex);
  return std::make_unique<File>(disk_, disk_->content.create(path, 0));
}

void MemoryFileSystem::create_folder(const std::string& path, FolderAccess) {
  const std::scoped_lock guard(disk_->mutex);
  disk_->content.create_folder(path);
}

void MemoryFileSystem::rename(const std::string& from, const std::string& to) {
  const std::scoped_lock guard(disk_->mutex);
  disk_->content.rename(from, to);
}

void MemoryFileSystem::remove(const std::string& path) {
  const std::scoped_lock guard(disk_->mutex);
  disk_->content.remove(path);
}

void MemoryFileSystem::sync_folder(const std::string& path) {
  const std::scoped_lock guard(disk_->mutex);
  disk_->content.sync_folder(path);
}

std::unique_ptr<FileLock> MemoryFileSystem::try_lock(const std::string& folder) {
  const std::scoped_lock guard(disk_->mutex);
  auto held = disk_->content.try_lock(folder);
  return held ? std::make_unique<Lock>(disk_, std::move(held)) : nullptr;
}

}  // namespace flow::test
