#include <filesystem>
#include <fstream>
#include <unistd.h>

#include "actors/dispatcher/job_store.hpp"
#include "actors/storage/executable_cache.hpp"
#include "messages/dispatcher_messages.hpp"
#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

namespace fs = std::filesystem;

struct Folder {
  Folder() { fs::create_directories(path); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { fs::remove_all(path); }

  fs::path path = fs::temp_directory_path() / ("flow-holdings-" + std::to_string(::getpid()));
};

/// Of "abc", from the standard.
Executable abc() { return {"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", 3}; }

TEST_CASE_METHOD(Folder, "an executable is kept only if it arrives whole, with the hash that it was offered with") {
  const ExecutableCache cache(path);
  CHECK_THROWS_WITH(ExecutableCache::Arrival(cache, abc()).add("abd"), mentions("did not arrive with the hash"));
  CHECK_FALSE(ExecutableCache::Arrival(cache, abc()).add("ab"));
  CHECK(fs::is_empty(path));

  ExecutableCache::Arrival arrival(cache, abc());
  CHECK_FALSE(arrival.add("ab"));
  CHECK_FALSE(cache.has(abc()));
  CHECK(arrival.add("c"));
  CHECK(cache.has(abc()));
}

TEST_CASE_METHOD(Folder, "an executable that is too large, or named by anything but a hash, is refused at once") {
  const ExecutableCache cache(path);
  CHECK_THROWS_WITH(ExecutableCache::Arrival(cache, {abc().hash, max_executable_bytes + 1}), mentions("at most 2048"));
  CHECK_THROWS_WITH(cache.path_of({"../key", 1}), mentions("SHA-256"));
  CHECK(fs::is_empty(path));
}

TEST_CASE_METHOD(Folder, "a log keeps its newest part") {
  const LogFile log(path / "log");
  for (const char letter : {'a', 'b', 'c'}) log.append(std::string(LogFile::full_bytes, letter));
  log.append("end");
  CHECK((log.read() == std::string(LogFile::full_bytes, 'c') + "end"));
}

TEST_CASE_METHOD(Folder, "a JobManager's state of format 1 opens whole") {
  fs::copy(FLOW_SOURCE_DIR "/tests/actors/cluster/fixtures/format-1", path);
  const std::vector<StoredJob> jobs = JobStore(path).load();
  REQUIRE(jobs.size() == 2);
  CHECK(jobs[0].latest.status == JobStatus::failed);
  CHECK_THAT(jobs[0].latest.failure->message, mentions("no such number"));

  const auto& [job, graph, recovery, launch] = jobs[1].submission;
  CHECK(jobs[1].latest.wanted_parallelism == 2);
  CHECK(graph.name == "troubled_job");
  CHECK(graph.vertices.at(1) == JobVertex{.name = "check", .scales = true});
  CHECK(graph.edges.at(0) == JobEdge{.to = VertexId{1}, .forward = true});
  CHECK(recovery.interval == std::chrono::seconds(5));
  CHECK(recovery.checkpoints == launch.state_folder + "/checkpoints");
  CHECK(launch.words.back() == "--detached");
  CHECK(launch.output_folders == std::vector<std::string>{"/srv/jobs/out"});
  CHECK((launch.resumable && launch.detached));
}

TEST_CASE_METHOD(Folder, "a job store is for one JobManager, and a damaged file in it is named") {
  const JobStore store(path);
  CHECK_THROWS_WITH(JobStore(path), mentions("another JobManager"));
  std::ofstream(path / "0123.job") << "flowstat and then nonsense";
  CHECK_THROWS_WITH(store.load(), mentions("0123.job") && mentions("move the file away"));
}

}  // namespace
}  // namespace flow::test
