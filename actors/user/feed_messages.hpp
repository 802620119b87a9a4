#pragma once

// Between a job and an actor that feeds it. The actor numbers its records from 0.
//
//   Demand     -> Supply, with one Demand open at a time
//   Committed

#include <cstdint>
#include <vector>

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/replies_to.hpp>
#include <caf/typed_actor.hpp>

namespace flow {

/// Asks for up to `count` records, starting with number `from`. An actor that has none yet keeps a response promise.
struct Demand {
  std::uint64_t from = 0;
  std::uint32_t count = 0;
};

/// The answer to a `Demand`.
template <class T>
struct Supply {
  /// The number of the first of these records, which must be the demand's `from`.
  std::uint64_t from = 0;
  std::vector<T> records = {};
  /// The input ends with these records.
  bool last = false;
};

/// No demand will again ask for a record numbered below `before`, so the actor may forget those.
struct Committed {
  std::uint64_t before = 0;
};

/// What a typed actor needs in its interface to feed a job.
template <class T>
using Feeder = caf::typed_actor<typename caf::replies_to<Demand>::template with<Supply<T>>, caf::reacts_to<Committed>>;

}  // namespace flow

// These never leave the process, so records of any type can be supplied.
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::Demand)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::Committed)
template <class T>
struct caf::allowed_unsafe_message_type<flow::Supply<T>> : std::true_type {};
