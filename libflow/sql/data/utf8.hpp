#pragma once

// Text by its characters, which are code points.

#include <string>

#include "libflow/sql/data/value.hpp"

namespace flow::sql {

constexpr bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

std::size_t count_characters(Text text);
/// All of the text if it has no more, and none for a count below 1.
Text first_characters(Text text, Int count);
inline Text without_first_characters(Text text, Int count) { return text.substr(first_characters(text, count).size()); }
/// Of text that is not empty.
char32_t first_code_point(Text text);
void append_code_point(char32_t code_point, std::string& out);

/// Has U+FFFD in place of bytes that are not UTF-8.
std::string as_valid_utf8(Text bytes);
// These replace the content of `out`.
void to_upper_case(Text text, std::string& out);
void to_lower_case(Text text, std::string& out);
/// The columns that it takes on a terminal.
std::size_t display_width(Text text);

}  // namespace flow::sql
