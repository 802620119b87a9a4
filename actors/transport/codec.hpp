#pragma once

#include <string>

namespace flow {

/// Two processes can talk only if theirs are equal. It changes by itself whenever a message's fields do.
const std::string& protocol_version();

}  // namespace flow
