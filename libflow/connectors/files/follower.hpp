#pragma once

#include <memory>
#include <vector>

#include "libflow/connectors/files/generations.hpp"
#include "libflow/connectors/record_input.hpp"

namespace flow {

struct FollowedPlace {
  /// Its head is empty until a generation has been opened.
  Generation current;
  /// Those that have been read, or that were there at the first start.
  std::vector<Generation> past;
  /// A rotation that was last written before this is history too.
  std::int64_t since = 0;
};
BOOST_DESCRIBE_STRUCT(FollowedPlace, (), (current, past, since))

/// Reads each generation of a file once, through its rotations. Keeps references to all but `place`.
std::unique_ptr<RecordReader> follow(const FileInput& input, const Schema& schema, FollowedPlace place,
                                     const OperatorContext& context);

}  // namespace flow
