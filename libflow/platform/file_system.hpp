#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace flow {

class InputFile {
 public:
  virtual ~InputFile() = default;

  /// Fills `buffer` from `offset` and returns the bytes read, which are fewer only at the end of the file.
  virtual std::size_t read_at(std::uint64_t offset, std::span<char> buffer) = 0;
};

class OutputFile {
 public:
  virtual ~OutputFile() = default;

  virtual void append(std::string_view bytes) = 0;
  /// Returns once everything appended would survive a power cut.
  virtual void sync() = 0;
};

/// Held until it is destroyed or its process dies.
class FileLock {
 public:
  virtual ~FileLock() = default;
};

enum class FileKind : std::uint8_t { file, folder, other };

struct FileInfo {
  std::string path;
  FileKind kind = FileKind::file;
  std::uint64_t size = 0;
  /// Stays with a file that is renamed, and may pass to another once it is deleted. 0 if unknown.
  std::uint64_t identity = 0;
  /// When it was last written, in nanoseconds. 0 if unknown.
  std::int64_t modified = 0;
};

enum class FolderAccess : std::uint8_t { usual, owner_only };

/// All of flow's file access. Any thread may call it, calls may block, and a failure throws an `Error` with the path.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  /// Follows links. Empty if nothing is there.
  virtual std::optional<FileInfo> find(const std::string& path) = 0;
  /// The folder's own entries, sorted by path.
  virtual std::vector<FileInfo> list(const std::string& folder) = 0;
  virtual std::unique_ptr<InputFile> open(const std::string& path) = 0;

  /// Fails if the file exists.
  virtual std::unique_ptr<OutputFile> create(const std::string& path) = 0;
  /// Makes the folder and its missing parents; `access` applies to those that it makes.
  virtual void create_folder(const std::string& path, FolderAccess access) = 0;
  /// Fails rather than replace `to`.
  virtual void rename(const std::string& from, const std::string& to) = 0;
  /// Removes a file or an empty folder. Does nothing if it is missing, or a folder that is not empty.
  virtual void remove(const std::string& path) = 0;
  /// Makes the folder's creations, renames and removals durable.
  virtual void sync_folder(const std::string& path) = 0;
  /// Null if someone else holds the folder's lock.
  virtual std::unique_ptr<FileLock> try_lock(const std::string& folder) = 0;
};

/// Makes a folder that will still be there after a power cut.
void create_durable_folder(FileSystem& files, const std::string& path, FolderAccess access);

/// This machine's files.
FileSystem& local_file_system();

}  // namespace flow
