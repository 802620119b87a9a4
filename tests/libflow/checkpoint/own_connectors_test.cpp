// A replayable source and a transactional sink, written against the public interfaces alone.

#include "tests/libflow/checkpoint/failing_disk.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/ledger.hpp"

namespace flow::test {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t shards = 3;
constexpr std::int64_t numbers = 30;

/// Shard `s` has the numbers `s`, `s + shards` and so on. It forgets those that the job is done with.
struct Queue {
  std::int64_t arrived_before = 0;
  std::array<std::int64_t, shards> kept_from{};
};

class QueueSource final : public Source<std::int64_t> {
 public:
  explicit QueueSource(Queue& queue) : queue_(queue) {}

  SourceTraits traits() const override { return {.name = "queue"}; }

  std::vector<Bytes> list_splits(const OperatorContext&) const override {
    std::vector<Bytes> splits;
    while (std::ssize(splits) < shards) splits.push_back(to_bytes(std::int64_t{std::ssize(splits)}));
    return splits;
  }

  std::unique_ptr<SplitReader<std::int64_t>> open(const Bytes& split, const OperatorContext&) const override {
    return std::make_unique<Reader>(queue_, from_bytes<std::int64_t>(split));
  }

  void commit(const Bytes& position) const override {
    const auto next = from_bytes<std::int64_t>(position);
    queue_.kept_from.at(next % shards) = next;
  }

 private:
  struct Reader final : SplitReader<std::int64_t> {
    Reader(const Queue& queue, std::int64_t next) : queue(queue), next(next) {}

    ReadStatus read(SourceOutput<std::int64_t>& out) override {
      if (next < queue.kept_from.at(next % shards)) throw Error("the queue was told to forget that");
      for (; next < queue.arrived_before; next += shards) {
        if (!out.wants_more()) return ReadStatus::more;
        out.emit(next);
      }
      return next < numbers ? ReadStatus::empty : ReadStatus::ended;
    }

    Bytes position() const override { return to_bytes(next); }

    const Queue& queue;
    std::int64_t next;
  };

  Queue& queue_;
};

TEST_CASE("a user's source and sink give each record once through a crash at any file operation") {
  Lines expected;
  while (std::ssize(expected) < numbers) expected.push_back(std::to_string(expected.size()));
  std::ranges::sort(expected);

  for (int nth = 1;; ++nth) {
    CAPTURE(nth);
    Machine machine;
    Queue queue;
    const auto ledger = std::make_shared<Ledger>();
    machine.job.read(QueueSource(queue)).rebalance().write(LedgerSink(ledger));
    const bool died = dies_at(machine, nth, [&] {
      TestRun run = machine.boot(2);
      for (const std::int64_t arrived : {10, 20, 25}) {
        queue.arrived_before = arrived;
        run.advance(1100ms);
      }
    });
    if (!died) CHECK(queue.kept_from == std::array<std::int64_t, shards>{27, 25, 26});

    queue.arrived_before = numbers;
    machine.boot(nth % 2 == 0 ? 1 : 4).finish();
    std::ranges::sort(ledger->committed);
    REQUIRE(ledger->committed == expected);
    if (!died) break;
  }
}

}  // namespace
}  // namespace flow::test
