#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "libflow/sql/syntax/tree.hpp"

namespace flow::sql {

using Statement = syntax::Statement;

inline constexpr std::size_t max_script_bytes = 16 << 20;

/// All of a script's statements, so that none runs if a later one is misspelled. `name` is for error messages.
std::vector<Statement> parse_script(std::string text, std::string name = {});

/// Whether a shell can run what was typed so far: it is blank, or ends in a semicolon outside any quote, comment or
/// statement set.
bool is_complete(std::string_view text);

}  // namespace flow::sql
