#include "libflow/simulation/mount.hpp"

#include <algorithm>

#include "libflow/error.hpp"

namespace flow {
namespace {

[[noreturn]] void fail(const std::string& path) { throw Outage("cannot use " + path + ": Input/output error"); }

}  // namespace

class Mount::OpenFile final : public InputFile, public OutputFile {
 public:
  OpenFile(const Mount& mount, std::string path, SimulatedDisk::FilePtr file)
      : mount_(mount), path_(std::move(path)), file_(std::move(file)) {}

  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) override {
    mount_.attempt(DiskCall::read, path_);
    return file_->read_at(offset, buffer);
  }

  void append(std::string_view bytes) override {
    file_->bytes += bytes.substr(0, bytes.size() / 2);
    mount_.attempt(DiskCall::append, path_);
    file_->bytes += bytes.substr(bytes.size() / 2);
  }

  void sync() override {
    mount_.attempt(DiskCall::sync, path_);
    file_->synced = file_->bytes.size();
  }

 private:
  const Mount& mount_;
  std::string path_;
  SimulatedDisk::FilePtr file_;
};

class Mount::RealFile final : public InputFile {
 public:
  RealFile(const Mount& mount, std::string path)
      : mount_(mount), path_(std::move(path)), file_(mount.real_.open(path_)) {}

  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) override {
    mount_.attempt(DiskCall::read, path_);
    return file_->read_at(offset, buffer);
  }

 private:
  const Mount& mount_;
  std::string path_;
  std::unique_ptr<InputFile> file_;
};

Mount::Mount(SimulatedDisk& disk, FileSystem& real, NodeId node, Gate works)
    : disk_(disk), real_(real), node_(node), works_(std::move(works)) {}

std::optional<FileInfo> Mount::find(const std::string& path) {
  attempt(DiskCall::read, path);
  auto found = disk_.find(path);
  return !found && may_be_real(path) ? real_.find(path) : found;
}

std::vector<FileInfo> Mount::list(const std::string& folder) {
  attempt(DiskCall::read, folder);
  std::vector<FileInfo> entries = disk_.list(folder);
  if (may_be_real(folder) && real_.find(folder)) {
    for (FileInfo& entry : real_.list(folder)) {
      if (!disk_.find(entry.path)) entries.push_back(std::move(entry));
    }
    std::ranges::sort(entries, {}, &FileInfo::path);
  } else if (!disk_.find(folder)) {
    throw Error("cannot list " + folder + ": No such file or directory");
  }
  return entries;
}

std::unique_ptr<InputFile> Mount::open(const std::string& path) {
  attempt(DiskCall::read, path);
  if (auto file = disk_.file(path)) return std::make_unique<OpenFile>(*this, path, std::move(file));
  if (may_be_real(path)) return std::make_unique<RealFile>(*this, path);
  throw Error("cannot open " + path + ": No such file or directory");
}

std::unique_ptr<OutputFile> Mount::create(const std::string& path) {
  attempt(DiskCall::create, path);
  return std::make_unique<OpenFile>(*this, path, disk_.create(path, node_));
}

void Mount::create_folder(const std::string& path, FolderAccess) {
  attempt(DiskCall::create, path);
  disk_.create_folder(path);
}

void Mount::rename(const std::string& from, const std::string& to) {
  attempt(DiskCall::rename, to);
  disk_.rename(from, to);
}

void Mount::remove(const std::string& path) {
  attempt(DiskCall::remove, path);
  disk_.remove(path);
}

void Mount::sync_folder(const std::string& path) {
  attempt(DiskCall::sync_folder, path);
  disk_.sync_folder(path);
}

std::unique_ptr<FileLock> Mount::try_lock(const std::string& folder) {
  attempt(DiskCall::read, folder);
  return disk_.try_lock(folder);
}

void Mount::reach_outside() const {
  if (!works_(DiskCall::outside, {})) throw Outage("the outside system does not answer");
}

bool Mount::may_be_real(const std::string& path) const {
  return !path.starts_with(simulated_root) && !disk_.is_output(path);
}

void Mount::attempt(DiskCall call, const std::string& path) const {
  if (!works_(call, path)) fail(path);
}

}  // namespace flow
