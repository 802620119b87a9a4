#include "libflow/sql/functions/regex.hpp"

#include <algorithm>
#include <bitset>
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

/// Whether it is `[^0-9]`, `\s+`, `,` or the like, which takes or leaves each character on its own.
bool is_one_class(Text pattern) {
  static const RE2 shape(R"((\[\^?([^\[\]\\]|\\[^pPQx0-9])+\]|\\[dDsSwW[:punct:]]|[^\\\[\](){}.*+?^$|])\+?)");
  return RE2::FullMatch(piece_of(pattern), shape);
}

}  // namespace

struct Regex::Match {
  std::vector<re2::StringPiece> groups;
  /// For a pattern of one class. Such matches are short and many, and RE2 takes long to start on each.
  std::optional<std::bitset<128>> ascii_members;
  bool repeats = false;

  /// False if it meets a character that is not ASCII.
  bool find_members(Text text, std::size_t from) {
    const auto is_member = [&](char letter) { return (*ascii_members)[static_cast<std::size_t>(letter & 0x7F)]; };
    const auto is_other = [](char letter) { return (letter & 0x80) != 0; };
    const char* const first = std::find_if(text.begin() + from, text.end(),
                                           [&](char letter) { return is_other(letter) || is_member(letter); });
    const char* end = first;
    while (end != text.end() && !is_other(*end) && is_member(*end) && (repeats || end == first)) ++end;
    groups[0] = {first, static_cast<std::size_t>(end - first)};
    return end == text.end() || !is_other(*end);
  }
};

Regex::Regex(Text pattern)
    : regex_(std::make_unique<RE2>(in_re2_syntax(pattern), RE2::Quiet)), match_(std::make_unique<Match>()) {
  if (!regex_->ok()) {
    throw Error(
        fmt::format("{} is not a supported regular expression: {}\n"
                    "  The syntax is RE2's: Java's without look-around, back-references and possessive repeats.",
                    formats::excerpt(pattern), regex_->error()));
  }
  if (!is_one_class(pattern)) return;
  match_->repeats = pattern.ends_with('+') && pattern != "\\+";
  auto& members = match_->ascii_members.emplace();
  for (std::size_t code = 0; code < members.size(); ++code)
    members[code] = matches_all_of(std::string(1, static_cast<char>(code)));
}

Regex::~Regex() = default;

int Regex::groups() const { return regex_->NumberOfCapturingGroups(); }
bool Regex::occurs_in(Text text) const { return RE2::PartialMatch(piece_of(text), *regex_); }
bool Regex::matches_all_of(Text text) const { return RE2::FullMatch(piece_of(text), *regex_); }

bool Regex::find(Text text, std::size_t& from, int wanted) {
  auto& groups = match_->groups;
  groups.resize(static_cast<std::size_t>(wanted) + 1);
  const re2::StringPiece whole = piece_of(text);
  if (from > text.size()) return false;
  if (match_->ascii_members && match_->find_members({whole.data(), whole.size()}, from)) {
    if (groups[0].empty()) return false;
  } else if (!regex_->Match(whole, from, text.size(), RE2::UNANCHORED, groups.data(), wanted + 1)) {
    return false;
  }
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
