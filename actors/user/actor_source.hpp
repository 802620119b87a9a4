#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <caf/make_message.hpp>
#include <caf/send.hpp>

#include "actors/user/feed_messages.hpp"
#include "actors/user/request_queue.hpp"
#include "libflow/connectors/source.hpp"
#include "libflow/types/serialization.hpp"

namespace flow {

struct FeedOptions {
  /// The `count` of each `Demand`. The source holds at most two supplies: the one it reads, and the next.
  std::uint32_t demand = 4096;
  /// Whether the actor is sure to end its input. If not, a job with event time must declare its disorder.
  bool finite = false;
};

/// One split, whose position is the number of its next record.
template <class T>
class ActorSource final : public Source<T> {
 public:
  ActorSource(UserActor actor, FeedOptions options) : actor_(std::move(actor)), options_(options) {
    if (options.demand == 0) throw Error("the demand of from_actor must be at least 1");
  }

  SourceTraits traits() const override {
    return {.name = "from-actor",
            .finite = options_.finite,
            .poll_interval = pause_after_empty_supply,
            .tied_to_process = true};
  }

  std::vector<Bytes> list_splits(const OperatorContext&) const override { return {to_bytes(std::uint64_t{0})}; }

  std::unique_ptr<SplitReader<T>> open(const Bytes& split, const OperatorContext& context) const override {
    return std::make_unique<Reader>(*this, from_bytes<std::uint64_t>(split), context);
  }

  void commit(const Bytes& position) const override {
    caf::anon_send(actor_.handle(), Committed{from_bytes<std::uint64_t>(position)});
  }

  std::string describe(const Bytes&, std::uint64_t number, const Environment&) const override {
    return "record " + std::to_string(number) + " of " + actor_.name();
  }

 private:
  /// An actor that says "nothing yet" at once, instead of keeping a promise, must not be asked in a tight loop.
  static constexpr Duration pause_after_empty_supply{100};

  class Reader final : public SplitReader<T> {
   public:
    Reader(const ActorSource& source, std::uint64_t next, const OperatorContext& context)
        : demands_(source.actor_, context.wake),
          count_(source.options_.demand),
          clock_(context.environment.clock),
          supply_{.from = next},
          next_(next) {}

    ReadStatus read(SourceOutput<T>& out) override {
      if (next_ == end_of_supply() && !take_next_supply()) return ReadStatus::empty;
      for (; next_ < end_of_supply() && out.wants_more(); ++next_) {
        out.slot() = std::move(supply_.records[next_ - supply_.from]);
        out.emit_slot(next_);
      }
      return supply_.last && next_ == end_of_supply() ? ReadStatus::ended : ReadStatus::more;
    }

    Bytes position() const override { return to_bytes(next_); }

   private:
    std::uint64_t end_of_supply() const { return supply_.from + supply_.records.size(); }

    void demand() { demands_.send(caf::make_message(Demand{end_of_supply(), count_})); }

    bool take_next_supply() {
      if (demands_.empty()) {
        if (clock_.elapsed() < paused_until_) return false;
        demand();
      }
      auto* supply = demands_.oldest_answer_as<Supply<T>>("a flow::Supply of the source's record type");
      if (supply == nullptr) return false;
      check(*supply);
      supply_ = std::move(*supply);
      demands_.pop();

      if (supply_.last) return true;
      if (supply_.records.empty()) {
        paused_until_ = clock_.elapsed() + pause_after_empty_supply;
        return false;
      }
      // The actor prepares the next supply while this one is read.
      demand();
      return true;
    }

    void check(const Supply<T>& supply) const {
      if (supply.from != next_) {
        throw Error(demands_.actor().name() + " supplied records from number " + std::to_string(supply.from) +
                    ", but the demand was from " + std::to_string(next_) +
                    "\n  Start each Supply at its Demand's `from`, and keep records until they are Committed.");
      }
      if (supply.records.size() > count_) {
        throw Error(demands_.actor().name() + " supplied " + std::to_string(supply.records.size()) +
                    " records, but the demand was for " + std::to_string(count_) +
                    "\n  Keep the rest for the next Demand.");
      }
    }

    RequestQueue demands_;
    std::uint32_t count_;
    const Clock& clock_;
    Supply<T> supply_;
    std::uint64_t next_;
    std::chrono::nanoseconds paused_until_ = std::chrono::nanoseconds::min();
  };

  UserActor actor_;
  FeedOptions options_;
};

/// A source that pulls its records from `actor`, no faster than the job can use them. See `Feeder`.
template <class T, class Handle>
ActorSource<T> from_actor(const Handle& actor, FeedOptions options = {}) {
  static_assert(Handles<Handle, caf::replies_to<Demand>::with<Supply<T>>, caf::reacts_to<Committed>>,
                "flow: from_actor<Type> needs a caf::actor, or a typed actor whose interface includes "
                "flow::Feeder<Type>");
  return {UserActor(actor), options};
}

}  // namespace flow
