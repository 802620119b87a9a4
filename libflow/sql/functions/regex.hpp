#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "libflow/sql/data/value.hpp"

namespace re2 {
class RE2;
}

namespace flow::sql {

/// A regular expression in RE2's syntax, which takes time in proportion to the text. For one thread at a time.
class Regex {
 public:
  /// Throws an `Error` that says what is wrong with the pattern.
  explicit Regex(Text pattern);
  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;
  ~Regex();

  int groups() const;
  bool occurs_in(Text text) const;
  bool matches_all_of(Text text) const;

  /// Finds the first match at `from` or later, and moves `from` to where the next may start. It keeps the whole match
  /// and the first `wanted` groups.
  bool find(Text text, std::size_t& from, int wanted = 0);
  /// Empty if the group took no part in the last match.
  std::optional<Text> group(int index) const;

 private:
  struct Match;
  std::unique_ptr<re2::RE2> regex_;
  std::unique_ptr<Match> match_;
};

/// A pattern that matches just this text.
std::string regex_for(Text literal);

}  // namespace flow::sql
