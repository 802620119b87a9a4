#pragma once

// Makes every described struct a CAF message, with no line beyond its BOOST_DESCRIBE_STRUCT.

#include <concepts>

#include <caf/deserializer.hpp>
#include <caf/error.hpp>
#include <caf/sec.hpp>
#include <caf/serializer.hpp>

#include "libflow/types/serialization.hpp"

namespace flow {

/// What flow can serialize and CAF by itself cannot.
template <class T>
concept ForeignToCaf = (Described<T> || std::same_as<T, Timestamp> || std::same_as<T, Decimal>) && Serializable<T>;

}  // namespace flow

namespace caf {

/// Found through the inspector's namespace. A type's own `inspect` is more specialized than this one, and wins.
template <class Inspector, flow::ForeignToCaf T>
  requires std::derived_from<Inspector, serializer> || std::derived_from<Inspector, deserializer>
error inspect(Inspector& inspector, T& value) {
  flow::Bytes bytes;
  if constexpr (Inspector::reads_state) {
    flow::serialize(value, bytes);
    return inspector(bytes);
  } else {
    if (error fault = inspector(bytes)) return fault;
    try {
      value = flow::from_bytes<T>(bytes);
      return none;
    } catch (const flow::Error& fault) {
      return make_error(sec::runtime_error, std::string(fault.what()));
    }
  }
}

}  // namespace caf
