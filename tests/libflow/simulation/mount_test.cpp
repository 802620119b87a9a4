#include "libflow/simulation/mount.hpp"

#include <set>

#include "libflow/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/memory_file_system.hpp"

namespace flow::test {
namespace {

struct Machine {
  Machine() {
    files.create_folder("/out", FolderAccess::usual);
    files.sync_folder("/");
  }

  bool works = true;
  MemoryFileSystem real;
  SimulatedDisk disk;
  Mount files{disk, real, 1, [this](DiskCall, const std::string&) { return works; }};
};

TEST_CASE_METHOD(Machine, "real files show through a mount, and are never changed") {
  real.write("/out/real", "input");
  files.create("/out/new");
  files.remove("/out/real");
  CHECK(files.list("/out").size() == 2);
  CHECK(files.find("/out/real")->size == 5);
  CHECK(real.list("/out").size() == 1);
}

TEST_CASE_METHOD(Machine, "a failing disk throws an outage") {
  works = false;
  CHECK_THROWS_AS(files.create("/out/file"), Outage);
}

TEST_CASE("a loss of power keeps what was synced, and loses or tears the rest") {
  std::set<std::string> remains;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Machine machine;
    const auto file = machine.files.create("/out/file");
    file->append("kept");
    file->sync();
    file->append("ab");
    Dice dice(seed);
    CHECK_FALSE(machine.disk.lose_unsynced_bytes(2, dice));
    machine.disk.lose_unsynced_bytes(1, dice);
    remains.insert(machine.disk.file("/out/file")->bytes);
  }
  CHECK(remains == std::set<std::string>{"kept", "kepta", std::string("kept\0", 5)});
}

TEST_CASE("a rename lasts for certain only once its folder is synced") {
  const bool synced = GENERATE(false, true);
  std::set<std::string> names;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Machine machine;
    machine.files.create("/out/old");
    machine.files.sync_folder("/out");
    machine.files.rename("/out/old", "/out/new");
    if (synced) machine.files.sync_folder("/out");
    Dice dice(seed);
    machine.disk.lose_unsynced_names(dice);
    for (const FileInfo& file : machine.files.list("/out")) names.insert(file.path);
  }
  CHECK(names.contains("/out/new"));
  CHECK(names.contains("/out/old") == !synced);
}

}  // namespace
}  // namespace flow::test
