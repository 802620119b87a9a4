#include "libflow/sql/syntax/place.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "libflow/sql/data/utf8.hpp"
#include "libflow/sql/syntax/secrets.hpp"

namespace flow::sql {
namespace {

/// Of a long line, this many bytes are shown on each side of the place.
constexpr std::size_t shown_bytes = 100;

/// The line with a caret under `offset`.
std::string excerpt(std::string_view line, std::size_t offset) {
  std::size_t first = offset - std::min(offset, shown_bytes);
  std::size_t end = std::min(line.size(), offset + shown_bytes);
  while (first < offset && !starts_character(line[first])) ++first;
  while (end < line.size() && !starts_character(line[end])) ++end;
  const std::string_view lead = first > 0 ? "..." : "";
  std::string shown(line.substr(first, end - first));
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  const std::string indent(lead.size() + count_characters(line.substr(first, offset - first)), ' ');
  return fmt::format("    {}{}{}\n    {}^", lead, shown, end < line.size() ? "..." : "", indent);
}

}  // namespace

void fail_at(const Place& place, std::string_view message) {
  if (!place.script) throw ScriptError(std::string(message));
  // The message may quote what stands at the place.
  if (is_in_malformed_secret(place.script->text, place.offset))
    message = "a secret is written as 'name' = 'text', with each single quote in the text doubled";
  const std::string shown = without_secrets(place.script->text);
  const std::string_view text = shown;
  const std::string_view before = text.substr(0, place.offset);
  const std::size_t line_start = before.rfind('\n') + 1;
  const std::size_t line_end = std::min(text.find_first_of("\r\n", place.offset), text.size());
  const std::size_t headline = std::min(message.find('\n'), message.size());
  throw ScriptError(fmt::format("{}{}line {}, column {}: {}\n{}{}", place.script->name,
                                place.script->name.empty() ? "" : ", ", std::ranges::count(before, '\n') + 1,
                                count_characters(before.substr(line_start)) + 1, message.substr(0, headline),
                                excerpt(text.substr(line_start, line_end - line_start), place.offset - line_start),
                                message.substr(headline)));
}

void refuse_at(const Place& place, std::string_view feature, std::string_view advice) {
  fail_at(place, fmt::format("{} is not supported{}{}", feature, advice.empty() ? "" : "\n  ", advice));
}

}  // namespace flow::sql
