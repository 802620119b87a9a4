#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "libflow/platform/file_system.hpp"
#include "libflow/simulation/dice.hpp"
#include "libflow/simulation/incident.hpp"

namespace flow {

/// Storage in memory that all nodes share, each through its own `Mount`. It remembers what has not been synced.
///   - When a node loses power, the unsynced end of each file that it wrote is cut short anywhere, and what is left of
///     that may turn to zeros.
///   - When the storage loses power too, each creation, rename or removal in a folder that has not been synced since
///     may be undone, whatever becomes of the others. A folder that is lost takes all its content along.
class SimulatedDisk {
 public:
  struct File {
    std::string bytes = {};
    std::size_t synced = 0;
    NodeId writer = 0;

    std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const {
      return offset < bytes.size() ? bytes.copy(buffer.data(), buffer.size(), offset) : 0;
    }
  };
  using FilePtr = std::shared_ptr<File>;

  std::optional<FileInfo> find(const std::string& path) const;
  /// Empty if there is no such folder.
  std::vector<FileInfo> list(const std::string& folder) const;
  /// Null if there is no such file.
  FilePtr file(const std::string& path) const;
  /// Throws an `Error` if there is no such folder.
  void require_folder(const std::string& path) const;

  /// What a real run has left in a sink's folder is no part of a simulation.
  void add_output(const std::string& folder);
  bool is_output(const std::string& path) const;

  FilePtr create(const std::string& path, NodeId writer);
  void create_folder(const std::string& path);
  void rename(const std::string& from, const std::string& to);
  void remove(const std::string& path);
  void sync_folder(const std::string& path);
  std::unique_ptr<FileLock> try_lock(const std::string& folder);

  // Both return whether anything was lost.
  bool lose_unsynced_bytes(NodeId writer, Dice& dice);
  bool lose_unsynced_names(Dice& dice);

 private:
  /// A creation has no `from`, and a removal no `to`.
  struct Move {
    /// Null for a folder.
    FilePtr file;
    std::string from;
    std::string to;
  };
  class Lock;

  void link(const std::string& path, const FilePtr& file);
  bool is_empty(const std::string& key) const;
  bool undo(const Move& move);

  /// By absolute, normal paths. A folder's entry is null.
  std::map<std::string, FilePtr> entries_{{"/", nullptr}};
  /// Oldest first.
  std::vector<Move> unsynced_;
  std::set<std::string> locked_;
  std::vector<std::string> outputs_;
};

}  // namespace flow
