#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <caf/make_message.hpp>

#include "actors/user/request_queue.hpp"
#include "libflow/connectors/sink.hpp"
#include "libflow/runtime/record_error.hpp"

namespace flow {

struct DeliveryOptions {
  /// The most records that the actor has been sent and has not yet answered for.
  std::uint32_t max_in_flight = 1024;
};

/// Sends records as requests, and takes each answer as room for more. A `Message` is a `T` or a `std::vector<T>`.
template <class T, class Message>
class ActorSink final : public Sink<T> {
 public:
  ActorSink(UserActor actor, DeliveryOptions options) : actor_(std::move(actor)), options_(options) {
    if (options.max_in_flight == 0) throw Error("max_in_flight must be at least 1");
  }

  SinkTraits traits() const override {
    return {
        .name = "to-actor", .destination = actor_.name(), .blocking = false, .single = true, .tied_to_process = true};
  }

  std::unique_ptr<SinkWriter<T>> open(const OperatorContext& context) const override {
    return std::make_unique<Writer>(*this, context);
  }

 private:
  class Writer final : public SinkWriter<T> {
   public:
    Writer(const ActorSink& sink, const OperatorContext& context)
        : requests_(sink.actor_, context.wake), room_(sink.options_.max_in_flight) {}

    std::size_t write(std::span<Record<T>> records) override {
      take_answers();
      records = records.first(std::min(records.size(), room_));
      if constexpr (std::same_as<Message, T>) {
        for (Record<T>& record : records) send(std::move(record.value), {1, record.origin});
      } else if (!records.empty()) {
        Message values;
        values.reserve(records.size());
        for (Record<T>& record : records) values.push_back(std::move(record.value));
        send(std::move(values), {records.size(), Origin()});
      }
      return records.size();
    }

    bool delivered() override {
      take_answers();
      return requests_.empty();
    }

   private:
    struct Delivery {
      std::size_t records = 0;
      Origin origin;
    };

    void send(Message&& message, Delivery delivery) {
      requests_.send(caf::make_message(std::move(message)));
      in_flight_.push_back(delivery);
      room_ -= delivery.records;
    }

    void take_answers() {
      try {
        for (; !requests_.empty() && requests_.oldest_answer() != nullptr; requests_.pop()) {
          room_ += in_flight_.front().records;
          in_flight_.pop_front();
        }
      } catch (const Error&) {
        throw current_error(in_flight_.front().origin);
      }
    }

    RequestQueue requests_;
    /// One for each open request.
    std::deque<Delivery> in_flight_;
    std::size_t room_;
  };

  UserActor actor_;
  DeliveryOptions options_;
};

template <class Handle, bool InBatches>
struct ActorTarget {
  Handle actor;
  DeliveryOptions options;

  template <class T, class Message = std::conditional_t<InBatches, std::vector<T>, T>>
  ActorSink<T, Message> sink_for() const {
    static_assert(Handles<Handle, caf::reacts_to<Message>>,
                  "flow: a typed actor needs caf::reacts_to<Record> for to_actor, and "
                  "caf::reacts_to<std::vector<Record>> for batches_to_actor");
    return {UserActor(actor), options};
  }
};

/// Sends `actor` each record as a message. A record is delivered when the actor's handler returns, or when the
/// response promise that it made is kept.
template <class Handle>
ActorTarget<Handle, false> to_actor(Handle actor, DeliveryOptions options = {}) {
  return {std::move(actor), options};
}

/// The same, with all the records that are at hand in one `std::vector`.
template <class Handle>
ActorTarget<Handle, true> batches_to_actor(Handle actor, DeliveryOptions options = {}) {
  return {std::move(actor), options};
}

}  // namespace flow
