#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "libflow/platform/file_system.hpp"

namespace flow::test {

/// Files in memory, which refuse what a disk would: a file needs its folder, and nothing is replaced.
class MemoryFileSystem : public FileSystem {
 public:
  MemoryFileSystem();

  /// Makes or replaces a file, along with its folders.
  void write(const std::string& path, std::string_view bytes);
  std::string read(const std::string& path);
  /// The total that open files have returned.
  std::uint64_t bytes_read() const;

  std::optional<FileInfo> find(const std::string& path) override;
  std::vector<FileInfo> list(const std::string& folder) override;
  std::unique_ptr<InputFile> open(const std::string& path) override;
  std::unique_ptr<OutputFile> create(const std::string& path) override;
  void create_folder(const std::string& path, FolderAccess access) override;
  void rename(const std::string& from, const std::string& to) override;
  void remove(const std::string& path) override;
  void sync_folder(const std::string& path) override;
  std::unique_ptr<FileLock> try_lock(const std::string& folder) override;

 private:
  struct Disk;
  class File;
  class Lock;
  std::shared_ptr<Disk> disk_;
};

}  // namespace flow::test
