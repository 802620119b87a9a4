#pragma once

#include <cstddef>
#include <string>

namespace flow::sql {

/// Puts a `*` for each byte of the values of options such as `'properties.sasl.password'`. The script may be malformed.
std::string without_secrets(std::string script);

/// Gives every secret among the `'properties.*'` one and the same value. What a query computes does not depend on them.
std::string without_secret_properties(std::string script);

/// Whether that byte belongs to a secret that is not written as `= 'text'`.
bool is_in_malformed_secret(const std::string& script, std::size_t offset);

}  // namespace flow::sql
