#pragma once

#include <string>

namespace flow {

/// The readers' messages name the options of C++, and its remedies. This has them name those of `flow advise`.
std::string in_terms_of_flags(std::string message);

}  // namespace flow
