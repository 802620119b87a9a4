#include <deque>
#include <netinet/in.h>
#include <random>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/libflow/checkpoint/failing_disk.hpp"
#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

/// Gives one piece for each read. An empty one is the end.
class ScriptedInflow final : public Inflow {
 public:
  explicit ScriptedInflow(std::deque<std::string>& pieces) : pieces_(pieces) {}

  std::optional<std::size_t> read(std::span<char> buffer, Duration) override {
    if (pieces_.empty()) return std::nullopt;
    const std::size_t count = pieces_.front().copy(buffer.data(), buffer.size());
    if (pieces_.front().erase(0, count).empty()) pieces_.pop_front();
    return count;
  }

 private:
  std::deque<std::string>& pieces_;
};

struct Piping : Machine {
  Piping() { new_process(); }

  void new_process() {
    PipeSettings settings = standard_input_settings();
    settings.open = [this] { return std::make_unique<ScriptedInflow>(pieces); };
    job = Job();
    job.read(PipedSource<Event>(settings))
        .map([this](const Event& event) {
          if (event.key == "flaky" && !std::exchange(has_failed, true)) throw Outage("a passing fault");
          return event.key;
        })
        .write(files("out").text());
  }

  std::deque<std::string> pieces;
  bool has_failed = false;
};

TEST_CASE_METHOD(Piping, "piped rows read alike in whatever pieces they come") {
  std::mt19937 random(GENERATE(Catch::Generators::range(0, 10)));
  const std::string rows = "a,1,0\r\n\"b,\"\"\r\nc\",2,10\r\n\r\nd,3,20";
  pieces = {"\xEF\xBB\xBFkey,value,time\r\n"};
  TestRun run = boot();
  for (std::size_t sent = 0; sent < rows.size();) {
    run.advance(200ms);
    pieces.push_back(rows.substr(sent, 1 + random() % 4));
    sent += pieces.back().size();
  }
  pieces.emplace_back();
  run.finish();
  CHECK(committed_lines("out") == Lines{"a", "b,\"", "c", "d"});
}

TEST_CASE_METHOD(Piping, "a bad piped row is named by its line, however much has gone before") {
  pieces = {"key,value,time\n"};
  for (int row = 0; row < 400; ++row) pieces.push_back(std::string(1000, 'k') + ",1,0\n");
  TestRun run = boot();
  run.advance(3s);
  pieces.emplace_back("k,oops,0\n");
  CHECK_THROWS_WITH(run.advance(1s), mentions("standard input:402: column \"value\""));
}

TEST_CASE_METHOD(Piping, "a restart within the process loses and repeats no piped row") {
  pieces = {"key,value,time\na,1,0\n"};
  TestRun run = boot();
  run.advance(1500ms);
  pieces = {"b,1,0\nflaky,1,0\nz,1,0\n", ""};
  run.finish();
  CHECK(has_failed);
  CHECK(committed_lines("out") == Lines{"a", "b", "flaky", "z"});
}

TEST_CASE_METHOD(Piping, "a new process skips piped input that comes again, and says that other input has a gap") {
  pieces = {"key,value,time\na,1,0\n"};
  crash_after_a_checkpoint();
  new_process();
  const bool again = GENERATE(true, false);
  pieces = {again ? "key,value,time\na,1,0\nb,1,0\n" : "key,value,time\nb,1,0\n", ""};
  const Summary summary = boot().finish();
  CHECK(committed_lines("out") == Lines{"a", "b"});
  CHECK(summary.warnings.size() == (again ? 0 : 1));
}

TEST_CASE_METHOD(Piping, "piped input that starts the same and then differs is refused") {
  const std::string start = "key,value,time\n" + std::string(2000, 'a') + ",1,0\n";
  pieces = {start + "b,1,0\n"};
  crash_after_a_checkpoint();
  new_process();
  pieces = {start + "c,1,0\n", ""};
  CHECK_THROWS_WITH(boot().finish(), mentions("and then differs"));
}

TEST_CASE_METHOD(Sandbox, "a socket is read until its server closes it, and one that nobody serves is an error") {
  const int server = ::socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof address;
  REQUIRE(::bind(server, reinterpret_cast<sockaddr*>(&address), size) == 0);
  ::getsockname(server, reinterpret_cast<sockaddr*>(&address), &size);
  job.read(flow::socket<std::string>("127.0.0.1", ntohs(address.sin_port))).write(files("out").text());
  CHECK_THROWS_WITH(finish(), mentions("cannot connect to 127.0.0.1:") && mentions("refused"));

  ::listen(server, 1);
  TestRun run = start();
  run.settle();
  const int client = ::accept(server, nullptr, nullptr);
  REQUIRE(::write(client, "one\ntwo", 7) == 7);
  ::close(client);
  ::close(server);
  run.finish();
  CHECK(committed_lines("out") == Lines{"one", "two"});
}

}  // namespace
}  // namespace flow::test
