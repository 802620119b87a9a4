#pragma once

#include <optional>
#include <vector>

#include "libflow/connectors/source.hpp"
#include "libflow/time/stamper.hpp"

namespace flow {

/// Lists a source's splits, and finds the floor of each that will have to wait for a reader.
/// `prototype` is a batch of the source's record type.
std::vector<InputSplit> discover_splits(const AnySource& source, const std::optional<TimeAssignment>& time,
                                        const OperatorContext& context, const Batch& prototype);

}  // namespace flow
