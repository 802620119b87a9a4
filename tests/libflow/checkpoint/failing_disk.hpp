#pragma once

#include <functional>
#include <string>
#include <utility>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace flow::test {

/// Passes each call on to another file system, after `before` has had its chance to throw.
class FailingDisk final : public FileSystem {
 public:
  using Hook = std::function<void(std::string_view action, const std::string& path)>;

  explicit FailingDisk(FileSystem& files) : files_(files) {}

  Hook before;

  std::optional<FileInfo> find(const std::string& path) override { return reach("find", path).find(path); }
  std::vector<FileInfo> list(const std::string& folder) override { return reach("list", folder).list(folder); }
  std::unique_ptr<InputFile> open(const std::string& path) override { return reach("open", path).open(path); }
  std::unique_ptr<OutputFile> create(const std::string& path) override {
    return std::make_unique<File>(*this, path, reach("create", path).create(path));
  }
  void create_folder(const std::string& path, FolderAccess access) override {
    reach("create", path).create_folder(path, access);
  }
  void rename(const std::string& from, const std::string& to) override { reach("rename", to).rename(from, to); }
  void remove(const std::string& path) override { reach("remove", path).remove(path); }
  void sync_folder(const std::string& path) override { reach("sync", path).sync_folder(path); }
  std::unique_ptr<FileLock> try_lock(const std::string& folder) override {
    return reach("lock", folder).try_lock(folder);
  }

 private:
  class File final : public OutputFile {
   public:
    File(FailingDisk& disk, std::string path, std::unique_ptr<OutputFile> file)
        : disk_(disk), path_(std::move(path)), file_(std::move(file)) {}

    void append(std::string_view bytes) override {
      file_->append(bytes.substr(0, bytes.size() / 2));
      disk_.reach("write", path_);
      file_->append(bytes.substr(bytes.size() / 2));
    }

    void sync() override { disk_.reach("sync", path_); }

   private:
    FailingDisk& disk_;
    std::string path_;
    std::unique_ptr<OutputFile> file_;
  };

  FileSystem& reach(std::string_view action, const std::string& path) {
    if (before) before(action, path);
    return files_;
  }

  FileSystem& files_;
};

/// A sandbox whose job can be run again and again, on a disk that can fail.
struct Machine : Sandbox {
  Machine() { options.checkpoint_interval = std::chrono::seconds(1); }

  TestRun boot(std::uint32_t parallelism = 1) {
    options.parallelism = parallelism;
    return TestRun(job, {.options = options, .files = &failing});
  }

  /// Runs `life`, and leaves the disk as a killed process would: nothing is tidied up.
  void crash_after(const std::function<void(TestRun&)>& life, std::uint32_t parallelism = 1) {
    {
      TestRun run = boot(parallelism);
      life(run);
      failing.before = [](std::string_view, const std::string&) { throw Error("the process is dead"); };
    }
    failing.before = {};
  }

  void crash_after_a_checkpoint(std::uint32_t parallelism = 1) {
    crash_after([](TestRun& run) { run.advance(std::chrono::milliseconds(1500)); }, parallelism);
  }

  FailingDisk failing{disk};
};

/// Has the disk fail from its `nth` operation on. Returns whether `life` came that far.
inline bool dies_at(Machine& machine, int nth, const std::function<void()>& life) {
  int operations = 0;
  machine.failing.before = [&](std::string_view, const std::string&) {
    if (++operations >= nth) throw Error("the process is dead");
  };
  try {
    life();
  } catch (const Error& error) {
    CHECK_THAT(error.what(), mentions("the process is dead"));
  }
  machine.failing.before = {};
  return operations >= nth;
}

}  // namespace flow::test
