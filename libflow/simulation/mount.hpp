#pragma once

#include <cstdint>
#include <functional>

#include "libflow/simulation/simulated_disk.hpp"

namespace flow {

enum class DiskCall : std::uint8_t { read, create, append, sync, rename, remove, sync_folder, outside };

/// One node's files: the shared `SimulatedDisk`, laid over real files that are only ever read.
class Mount final : public FileSystem {
 public:
  /// Asked before each call. If it says no, the call throws an `Outage`, and an append leaves half its bytes.
  using Gate = std::function<bool(DiskCall, const std::string& path)>;

  Mount(SimulatedDisk& disk, FileSystem& real, NodeId node, Gate works);
  Mount(const Mount&) = delete;
  Mount& operator=(const Mount&) = delete;

  std::optional<FileInfo> find(const std::string& path) override;
  std::vector<FileInfo> list(const std::string& folder) override;
  std::unique_ptr<InputFile> open(const std::string& path) override;
  std::unique_ptr<OutputFile> create(const std::string& path) override;
  void create_folder(const std::string& path, FolderAccess access) override;
  void rename(const std::string& from, const std::string& to) override;
  void remove(const std::string& path) override;
  void sync_folder(const std::string& path) override;
  std::unique_ptr<FileLock> try_lock(const std::string& folder) override;

  /// A call to the model of an outside system fails just when one to the disk would.
  void reach_outside() const;

 private:
  class OpenFile;
  class RealFile;

  bool may_be_real(const std::string& path) const;
  void attempt(DiskCall call, const std::string& path) const;

  SimulatedDisk& disk_;
  FileSystem& real_;
  NodeId node_;
  Gate works_;
};

/// Where a simulated job keeps its state and its output. No real file shows through below it.
inline constexpr std::string_view simulated_root = "/simulated/";

}  // namespace flow
