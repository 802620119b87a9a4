#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/platform/file_system.hpp"

namespace flow {
namespace {

[[noreturn]] void fail(std::string_view action, const std::string& path, int cause = errno) {
  const std::string message = fmt::format("cannot {} {}: {}", action, path, std::generic_category().message(cause));
  constexpr std::array may_pass{EIO, ESTALE, ETIMEDOUT, ENOTCONN, EHOSTDOWN, EHOSTUNREACH, ENETDOWN, ENETUNREACH};
  if (std::ranges::contains(may_pass, cause)) throw Outage(message);
  throw Error(message);
}

class LocalFile final : public InputFile, public OutputFile, public FileLock {
 public:
  LocalFile(std::string path, int flags)
      : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) fail((flags & O_CREAT) != 0 ? "create" : "open", path_);
  }
  LocalFile(const LocalFile&) = delete;
  LocalFile& operator=(const LocalFile&) = delete;
  ~LocalFile() override { ::close(descriptor_); }

  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) override {
    std::size_t filled = 0;
    while (filled < buffer.size()) {
      const auto count =
          ::pread(descriptor_, &buffer[filled], buffer.size() - filled, static_cast<off_t>(offset + filled));
      if (count == 0) break;
      if (count < 0 && errno != EINTR) fail("read", path_);
      if (count > 0) filled += static_cast<std::size_t>(count);
    }
    return filled;
  }

  void append(std::string_view bytes) override {
    while (!bytes.empty()) {
      const auto count = ::write(descriptor_, bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) fail("write", path_);
      if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    }
  }

  void sync() override {
    // Some file systems have nothing to sync, and say so.
    if (::fsync(descriptor_) != 0 && errno != EINVAL && errno != EROFS) fail("sync", path_);
  }

  bool try_lock() {
    // A process that was just killed keeps its locks until its last write has ended.
    for (int tries = 0; ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0; ++tries) {
      if (errno != EWOULDBLOCK) fail("lock", path_);
      if (tries == 50) return false;
      ::usleep(20'000);
    }
    return true;
  }

 private:
  std::string path_;
  int descriptor_;
};

class LocalFileSystem final : public FileSystem {
 public:
  std::optional<FileInfo> find(const std::string& path) override {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
      if (errno != ENOENT) fail("reach", path);
      return std::nullopt;
    }
    if (!S_ISREG(status.st_mode)) return FileInfo{path, S_ISDIR(status.st_mode) ? FileKind::folder : FileKind::other};
    return FileInfo{path, FileKind::file, static_cast<std::uint64_t>(status.st_size), status.st_ino,
                    status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
  }

  std::vector<FileInfo> list(const std::string& folder) override {
    std::error_code error;
    std::vector<FileInfo> entries;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
      // What cannot be found is a broken link, or has just been removed.
      const std::optional<FileInfo> found = find(entry.path());
      if (found || entry.is_symlink()) entries.push_back(found.value_or(FileInfo{entry.path(), FileKind::other}));
    }
    if (error) fail("list", folder, error.value());
    std::ranges::sort(entries, {}, &FileInfo::path);
    return entries;
  }

  std::unique_ptr<InputFile> open(const std::string& path) override {
    return std::make_unique<LocalFile>(path, O_RDONLY);
  }

  std::unique_ptr<OutputFile> create(const std::string& path) override {
    return std::make_unique<LocalFile>(path, O_WRONLY | O_CREAT | O_EXCL);
  }

  void create_folder(const std::string& path, FolderAccess access) override {
    std::filesystem::path folder;
    for (const auto& part : std::filesystem::path(path)) {
      folder /= part;
      const mode_t mode = access == FolderAccess::owner_only ? 0700 : 0777;
      if (::mkdir(folder.c_str(), mode) != 0 && errno != EEXIST) fail("create the folder", path);
    }
  }

  void rename(const std::string& from, const std::string& to) override {
    if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return;
    // Network mounts refuse the flag; a link never replaces either.
    if (errno != EINVAL || ::link(from.c_str(), to.c_str()) != 0) fail("create", to);
    remove(from);
  }

  void remove(const std::string& path) override {
    if (std::remove(path.c_str()) != 0 && errno != ENOENT && errno != ENOTEMPTY) fail("remove", path);
  }

  void sync_folder(const std::string& path) override {
    // A folder that this user may only pass through or drop files into cannot be opened.
    if (::access(path.c_str(), R_OK) == 0 || errno != EACCES) LocalFile(path, O_RDONLY | O_DIRECTORY).sync();
  }

  std::unique_ptr<FileLock> try_lock(const std::string& folder) override {
    auto lock = std::make_unique<LocalFile>(folder, O_RDONLY | O_DIRECTORY);
    return lock->try_lock() ? std::move(lock) : nullptr;
  }
};

}  // namespace

FileSystem& local_file_system() {
  static LocalFileSystem files;
  return files;
}

}  // namespace flow
