#include "libflow/sql/syntax/cursor.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include <fmt/core.h>

#include "libflow/sql/data/utf8.hpp"

namespace flow::sql::syntax {
namespace {

using Kind = Token::Kind;

/// Only the words that the grammar needs, so far fewer names need quotes than in Flink.
bool is_reserved(std::string_view word) {
  static const std::set<std::string_view> reserved = {
      "ALL",    "AND",    "AS",    "BETWEEN", "BY",    "CASE",    "CROSS",  "DISTINCT", "ELSE",      "END",
      "EXCEPT", "FALSE",  "FETCH", "FOR",     "FROM",  "FULL",    "GROUP",  "HAVING",   "IN",        "INNER",
      "INSERT", "INTO",   "IS",    "JOIN",    "LEFT",  "LIKE",    "LIMIT",  "NATURAL",  "INTERSECT", "NOT",
      "NULL",   "OFFSET", "ON",    "OR",      "ORDER", "QUALIFY", "RIGHT",  "SELECT",   "TABLE",     "THEN",
      "TRUE",   "UNION",  "USING", "VALUES",  "WHEN",  "WHERE",   "WINDOW", "WITH",     "CREATE",    "MATCH_RECOGNIZE"};
  return reserved.contains(word);
}

std::string advice_on(const Token& token, std::string_view expected) {
  if (token.key == "\"") return "\n  Put text in 'single quotes', and names in `backticks`.";
  if (expected == "a name" && is_reserved(token.key)) {
    return fmt::format("\n  This word is reserved. As a name, write it in backticks: `{}`.", token.text);
  }
  return {};
}

/// What `U&'...'` stands for, in which `\0009` and `\+01F600` are code points.
std::string unescaped(std::string_view text, const Place& place) {
  std::string plain;
  for (std::size_t mark = text.find('\\'); mark != std::string_view::npos; mark = text.find('\\')) {
    plain += text.substr(0, mark);
    text.remove_prefix(mark + 1);
    if (text.starts_with('\\')) {
      plain += '\\';
      text.remove_prefix(1);
      continue;
    }
    const bool is_long = text.starts_with('+');
    const std::string_view digits = text.substr(is_long ? 1 : 0, is_long ? 6 : 4);
    std::uint32_t code = 0;
    const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr - digits.data();
    if (read != (is_long ? 6 : 4) || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) {
      fail_at(place, "in U&'...', a backslash needs a character's 4 hexadecimal digits, or a + and 6");
    }
    append_code_point(code, plain);
    text.remove_prefix(is_long ? 7 : 4);
  }
  return plain += text;
}

}  // namespace

void check_depth(int depth, const Place& place) {
  if (depth <= max_depth) return;
  fail_at(place, fmt::format("this is nested more than {} levels deep\n  Split it into simpler parts.", max_depth));
}

Cursor::Cursor(std::shared_ptr<const ScriptText> script)
    : script_(std::move(script)), tokens_(tokenize(script_->text)) {
  if (const Token& last = tokens_.back(); last.kind == Kind::unclosed) {
    fail_at({script_, last.offset}, fmt::format("this {} is never closed", last.text));
  }
  for (Token& token : tokens_) {
    if (token.kind != Kind::escaped_text) continue;
    token.kind = Kind::text;
    token.text = unescaped(token.text, {script_, token.offset});
  }
}

const Token& Cursor::take() {
  const Token& token = peek();
  next_ = std::min(next_ + 1, tokens_.size() - 1);
  return token;
}

std::string Cursor::text_since(const Place& start) const {
  const std::size_t end = next_ == 0 ? 0 : tokens_[next_ - 1].end;
  return script_->text.substr(start.offset, std::max(end, start.offset) - start.offset);
}

std::size_t Cursor::match(std::string_view phrase, std::size_t ahead) const {
  for (std::size_t count = 1;; ++count) {
    const std::size_t space = phrase.find(' ');
    if (peek(ahead + count - 1).key != phrase.substr(0, space)) return 0;
    if (space == std::string_view::npos) return count;
    phrase.remove_prefix(space + 1);
  }
}

bool Cursor::at_any(std::initializer_list<std::string_view> phrases, std::size_t ahead) const {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return at(phrase, ahead); });
}

bool Cursor::at_name() const { return at(Kind::quoted_name) || (at(Kind::word) && !is_reserved(peek().key)); }

bool Cursor::accept(std::string_view phrase) {
  const std::size_t count = match(phrase, 0);
  next_ += count;
  return count > 0;
}

std::string_view Cursor::accept_any(std::initializer_list<std::string_view> phrases) {
  const auto* found = std::ranges::find_if(phrases, [this](std::string_view phrase) { return accept(phrase); });
  return found == phrases.end() ? std::string_view() : *found;
}

void Cursor::expect(std::string_view phrase) {
  if (!accept(phrase)) fail_expecting(fmt::format("\"{}\"", phrase));
}

void Cursor::fail_expecting(std::string_view what) const {
  const std::string found = at(Kind::end) ? "the end of the script" : fmt::format("\"{:.60}\"", peek().text);
  fail_at(place(), fmt::format("syntax error: expected {}, but found {}{}", what, found, advice_on(peek(), what)));
}

Name Cursor::name() {
  if (!at_name() || peek().text.empty()) fail_expecting("a name");
  const Place start = place();
  return {take().text, start};
}

Name Cursor::table_name() {
  Name last = name();
  while (accept(".")) {
    if (last.text != "default_catalog" && last.text != "default_database") {
      fail_at(last.place, fmt::format("there is no catalog or database \"{}\"\n  All tables are in "
                                      "default_catalog.default_database.",
                                      last.text));
    }
    last = name();
  }
  return last;
}

Name Cursor::text() {
  if (!at(Kind::text)) fail_expecting("text in single quotes");
  const Place start = place();
  return {take().text, start};
}

std::uint64_t Cursor::whole_number() {
  const std::string& digits = peek().text;
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (!at(Kind::number) || error != std::errc() || end != digits.data() + digits.size()) {
    fail_expecting("a whole number");
  }
  take();
  return number;
}

std::vector<Name> Cursor::names_in_parentheses() {
  return list_in_parentheses([](Cursor& in) { return in.name(); });
}

}  // namespace flow::sql::syntax
