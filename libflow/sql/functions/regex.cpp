#include "libflow/sql/functions/regex.hpp"

#include <re2/re2.h>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/formats/values/fault.hpp"
#include "libflow/sql/data/utf8.hpp"

namespace flow::sql {
namespace {

/// Never null, which would stand for no match.
re2::StringPiece piece_of(Text text) { return {text.empty() ? "" : text.data(), text.size()}; }

/// Java names a group with `(?<name>`, which RE2 knows only as `(?P<name>`.
std::string in_re2_syntax(Text pattern) {
  std::string converted;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const Text rest = pattern.substr(at);
    converted += pattern[at];
    if (rest.starts_with('\\') && rest.size() > 1) {
      converted += pattern[++at];
    } else if (rest.starts_with("(?<") && !rest.starts_with("(?<=") && !rest.starts_with("(?<!")) {
      converted += "?P";
      ++at;
    }
  }
  return converted;
}

}  // namespace

struct Regex::Match {
  std::vector<re2::StringPiece> groups;
};

Regex::Regex(Text pattern)
    : regex_(std::make_unique<RE2>(in_re2_syntax(pattern), RE2::Quiet)), match_(std::make_unique<Match>()) {
  if (regex_->ok()) return;
  throw Error(
      fmt::format("{} is not a supported regular expression: {}\n"
                  "  The syntax is RE2's: Java's without look-around, back-references and possessive repeats.",
                  formats::excerpt(pattern), regex_->error()));
}

Regex::~Regex() = default;

int Regex::groups() const { return regex_->NumberOfCapturingGroups(); }
bool Regex::occurs_in(Text text) const { return RE2::PartialMatch(piece_of(text), *regex_); }
bool Regex::matches_all_of(Text text) const { return RE2::FullMatch(piece_of(text), *regex_); }

bool Regex::find(Text text, std::size_t& from, int wanted) {
  auto& groups = match_->groups;
  groups.resize(static_cast<std::size_t>(wanted) + 1);
  const re2::StringPiece whole = piece_of(text);
  if (from > text.size() || !regex_->Match(whole, from, text.size(), RE2::UNANCHORED, groups.data(), wanted + 1))
    return false;
  from = static_cast<std::size_t>(groups[0].data() - whole.data()) + groups[0].size();
  if (groups[0].empty()) from += std::max<std::size_t>(first_characters(text.substr(from), 1).size(), 1);
  return true;
}

std::optional<Text> Regex::group(int index) const {
  const re2::StringPiece found = match_->groups[static_cast<std::size_t>(index)];
  return found.data() == nullptr ? std::nullopt : std::optional(Text(found.data(), found.size()));
}

std::string regex_for(Text literal) { return RE2::QuoteMeta(piece_of(literal)); }

}  // namespace flow::sql
