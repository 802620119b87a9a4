#pragma once

#include <string>

namespace flow::sql {

/// Puts a `*` for each byte of the values of options such as `'properties.sasl.password'`. The script may be malformed.
std::string without_secrets(std::string script);

}  // namespace flow::sql
