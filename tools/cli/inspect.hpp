#pragma once

#include <string>

#include "messages/checkpoint.hpp"

namespace flow {

/// What the checkpoint holds, with a paragraph for each operator that has state.
std::string describe_checkpoint(const Checkpoint& checkpoint);

}  // namespace flow
