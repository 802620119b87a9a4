#pragma once

// The form in which a batch goes from one process to another: its layout, marks, records and partials.

#include <string_view>

#include "messages/batch.hpp"
#include "messages/ids.hpp"

namespace flow {

/// What the receiving end of an edge knows of the types that come along it.
struct WireTypes {
  BatchPtr (*make_records)(BatchLayout) = nullptr;
  /// Null unless the sender combines records.
  BatchPtr (*make_partials)(BatchLayout) = nullptr;
};

/// The batch must be `serializable()`.
Bytes to_wire(const Batch& batch);
/// Throws an `Error` if the bytes are not a batch of these types. `spare` is an earlier one from the same channel,
/// whose memory is then used again.
BatchPtr from_wire(std::string_view bytes, const WireTypes& types, BatchPtr spare = nullptr);

}  // namespace flow
