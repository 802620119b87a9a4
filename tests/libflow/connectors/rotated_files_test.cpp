#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

/// Rotation is told by inodes and times, so these files are real.
class RealFolder {
 public:
  RealFolder() : path_(std::filesystem::temp_directory_path() / "flow-XXXXXX") {
    REQUIRE(::mkdtemp(path_.data()) != nullptr);
    options_.state_dir = *this / ".state";
    options_.checkpoint_interval = 100ms;
  }
  RealFolder(const RealFolder&) = delete;
  RealFolder& operator=(const RealFolder&) = delete;
  ~RealFolder() {
    run_.reset();
    std::filesystem::remove_all(path_);
  }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }
  void append(const std::string& name, const std::string& text) const {
    std::ofstream(*this / name, std::ios::app) << text;
  }
  void rename(const std::string& from, const std::string& to) const {
    std::filesystem::rename(*this / from, *this / to);
  }
  /// For what log rotation's own tools do.
  void shell(const std::string& command) const {
    const std::string in_folder = "cd '" + path_ + "' && " + command;
    REQUIRE(std::system(in_folder.c_str()) == 0);  // NOLINT(bugprone-command-processor)
  }

  void start(const FileSource<std::string>& source) {
    job_.read(source).write(files(*this / "_out").text());
    resume();
  }
  /// Until `pace` is closed, the source gets no further than its first rows.
  void start_held_back(const FileSource<Event>& source, const TestSource<Event>& pace) {
    const auto time = by_time().align(1s);
    options_.batch_size = 1;
    job_.read(source, time.in_order())
        .map([](const Event& event) { return event.key; })
        .write(files(*this / "_out").text());
    job_.read(pace, time.source_watermarks()).write(discard());
    pace.push_watermark(Timestamp::from_seconds(2));
    resume();
  }
  void resume() { run_.emplace(job_, TestOptions{.options = options_}).advance(1s); }
  void stop() {
    run_->stop();
    run_.reset();
  }

  Lines lines() {
    run_->advance(1s);
    Lines lines = lines_in(*this / "_out")(local_file_system());
    std::ranges::sort(lines);
    return lines;
  }
  Lines warnings() const { return run_->summary().warnings; }

 private:
  std::string path_;
  Options options_;
  Job job_;
  std::optional<TestRun> run_;
};

TEST_CASE("a followed file is read a whole line at a time, and to its end after it is renamed") {
  RealFolder folder;
  folder.append("app.log.1", "history\n");
  folder.append("app.log", "1\n2");
  folder.start(files<std::string>(folder / "app.log").followed());
  CHECK(folder.lines() == Lines{"1"});
  folder.append("app.log", "2\n");
  folder.rename("app.log.1", "app.log.2");
  folder.rename("app.log", "app.log.1");
  folder.append("app.log", "");
  CHECK(folder.lines() == Lines{"1", "22"});
  folder.append("app.log.1", "3");
  folder.append("app.log", "4\n");
  CHECK(folder.lines() == Lines{"1", "22", "3", "4"});
  CHECK(folder.warnings().empty());
}

TEST_CASE("a followed file is found again after rotations that happened while the job was down") {
  RealFolder folder;
  folder.append("app.log", "1\n");
  folder.append("app-errors.log", "other\n");
  folder.start(files<std::string>(folder / "app.log").followed());
  folder.stop();
  folder.append("app.log", "2\n");
  folder.rename("app.log", "app.log.2");
  folder.append("app.log.1", "3\n");
  folder.append("app.log", "4\n");
  folder.resume();
  CHECK(folder.lines() == Lines{"1", "2", "3", "4"});
}

TEST_CASE("a followed file that is emptied goes on in its copy, and says so if there is none") {
  RealFolder folder;
  folder.append("app.log", "1\n");
  folder.start(files<std::string>(folder / "app.log").followed());
  folder.append("app.log", "2\n");
  const bool copied = GENERATE(true, false);
  if (copied) std::filesystem::copy(folder / "app.log", folder / "app.log.1");
  std::filesystem::resize_file(folder / "app.log", 0);
  folder.append("app.log", "3 is longer\n");
  CHECK(folder.lines() == (copied ? Lines{"1", "2", "3 is longer"} : Lines{"1", "3 is longer"}));
  CHECK(folder.warnings().size() == (copied ? 0 : 1));
}

TEST_CASE("each generation of a followed file is read once, whatever the times of its rotations") {
  RealFolder folder;
  folder.shell("echo history > app.log.1 && echo a1 > app.log");
  folder.start(files<std::string>(folder / "app.log").followed());
  const bool down = GENERATE(true, false);
  if (down) folder.stop();
  folder.shell("mv app.log.1 app.log.3 && echo a2 >> app.log && mv app.log app.log.2");
  folder.shell("echo b1 > app.log.1 && echo c1 > app.log");
  folder.shell(GENERATE("touch -d '1 hour' app.log.2", "touch -d '1 hour' app.log.3", "gzip app.log.?",
                        "gzip -c app.log.3 > app.log.3.gz && rm app.log.3", "mv app.log.3 app.log.20200101",
                        "echo restored > app.log.9 && touch -d '1 day ago' app.log.9"));
  if (down) folder.resume();
  CHECK(folder.lines() == Lines{"a1", "a2", "b1", "c1"});
  folder.shell("mv app.log app.log.0 && touch -d '2 hours' app.log.* && echo d1 > app.log && rm -f app.log.9");
  CHECK(folder.lines() == Lines{"a1", "a2", "b1", "c1", "d1"});
  CHECK(folder.warnings().empty());
}

TEST_CASE("a followed file that starts anew with the same banner is not taken for the one before") {
  RealFolder folder;
  folder.shell("echo banner > app.log.1 && echo banner > app.log");
  folder.start(files<std::string>(folder / "app.log").followed());
  const bool down = GENERATE(true, false);
  if (down) folder.stop();
  folder.shell("rm app.log.1 && echo a1 >> app.log && cp app.log app.log.1 && printf 'banner\\nb1\\n' > app.log");
  if (down) folder.resume();
  CHECK(folder.lines() == Lines{"a1", "b1", "banner", "banner"});
}

TEST_CASE("a copy of a followed file is not read while the file goes on") {
  RealFolder folder;
  folder.append("app.log", "1\n");
  folder.start(files<std::string>(folder / "app.log").followed());
  folder.shell("echo 2 >> app.log && cp app.log app.log.1");
  CHECK(folder.lines() == Lines{"1", "2"});
  folder.shell(": > app.log && echo 3 >> app.log");
  CHECK(folder.lines() == Lines{"1", "2", "3"});
}

TEST_CASE("rows that a slow writer adds to a rotation are read") {
  RealFolder folder;
  folder.append("app.log", "a1\n");
  folder.start(files<std::string>(folder / "app.log").followed());
  folder.shell("mv app.log app.log.1 && echo b1 > app.log");
  CHECK(folder.lines() == Lines{"a1", "b1"});
  folder.append("app.log.1", "a2\n");
  CHECK(folder.lines() == Lines{"a1", "a2", "b1"});
  folder.stop();
  folder.shell("echo a3 >> app.log.1 && gzip app.log.1");
  folder.resume();
  CHECK(folder.lines() == Lines{"a1", "a2", "a3", "b1"});
}

TEST_CASE("a rotation that cannot be decompressed stops the job if it is unread") {
  RealFolder folder;
  folder.shell("echo history > app.log.3.bz2 && touch -d '1 day ago' app.log.3.bz2 && echo 1 > app.log");
  folder.start(files<std::string>(folder / "app.log").followed());
  folder.stop();
  folder.shell("mv app.log app.log.2 && echo 2 > app.log.1.bz2 && touch -d '1 min' app.log.1.bz2 && echo 3 > app.log");
  CHECK_THROWS_WITH(folder.resume(), mentions("app.log.1.bz2 is neither gzip nor zstd"));
  folder.shell("mv app.log.1.bz2 app.log.1");
  folder.resume();
  CHECK(folder.lines() == Lines{"1", "2", "3"});
}

TEST_CASE("a watched file that is renamed and compressed is not read again") {
  RealFolder folder;
  folder.append("a.log", "1\n");
  folder.start(files<std::string>(folder / "*.log*").watched());
  const bool down = GENERATE(true, false);
  if (down) folder.stop();
  folder.shell("echo 2 >> a.log && mv a.log a.log.1 && gzip a.log.1 && echo 3 > " +
               std::string(GENERATE("a.log", "b.log")));
  if (down) folder.resume();
  CHECK(folder.lines() == Lines{"1", "2", "3"});
}

TEST_CASE("a watched file's unread rows are found in its archive") {
  RealFolder folder;
  const auto write = [&](const std::string& keys, int seconds) {
    folder.append("a.csv", "key,value,time\n");
    for (const char key : keys)
      folder.append("a.csv", key + (",1," + to_string(Timestamp::from_seconds(seconds += 10))) + "\n");
  };
  write("abcd", -9);
  const TestSource<Event> pace;
  folder.start_held_back(files<Event>(folder / "a.csv*").split_bytes(GENERATE(10U, 1000U)).watched(), pace);
  REQUIRE(folder.lines().size() < 4);
  const bool down = GENERATE(true, false);
  if (down) folder.stop();
  folder.shell("mv a.csv a.csv.1 && gzip a.csv.1");
  write("efgh", 50);
  pace.close();
  if (down) folder.resume();
  CHECK(folder.lines() == Lines{"a", "b", "c", "d", "e", "f", "g", "h"});
}

TEST_CASE("a watched file with two names is read once") {
  RealFolder folder;
  folder.shell("echo 1 > m.log && ln -s m.log z.log");
  folder.start(files<std::string>(folder / "*.log").watched());
  folder.shell("echo 2 >> m.log && ln m.log a.log");
  CHECK(folder.lines() == Lines{"1", "2"});
  folder.shell("rm a.log && echo 3 >> m.log");
  CHECK(folder.lines() == Lines{"1", "2", "3"});
}

TEST_CASE("a watched file that is renamed is not read again, and leaves its name to a new one") {
  RealFolder folder;
  folder.append("a.log", "1\n");
  folder.start(files<std::string>(folder / "*.log*").watched());
  folder.append("a.log", "2\n");
  folder.rename("a.log", "a.log.1");
  folder.append("a.log", "3\n");
  CHECK(folder.lines() == Lines{"1", "2", "3"});
}

}  // namespace
}  // namespace flow::test
