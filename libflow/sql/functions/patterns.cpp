#include <algorithm>

#include "libflow/sql/data/map_entries.hpp"
#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/data/utf8.hpp"
#include "libflow/sql/functions/function_table.hpp"
#include "libflow/sql/functions/last_compiled.hpp"
#include "libflow/sql/functions/regex.hpp"

namespace flow::sql {
namespace {

using Built = const std::string*;

/// The pattern of LIKE or, with the operators of a regular expression, of SIMILAR TO.
class Wildcards {
 public:
  Wildcards(Text pattern, Text escape, bool similar) {
    std::string regex = "(?s)";
    bool needs_regex = similar;
    bool in_brackets = false;
    const auto take = [&] {
      const Text character = first_characters(pattern, 1);
      pattern.remove_prefix(character.size());
      return character;
    };
    while (!pattern.empty()) {
      Text character = take();
      const bool escaped = character == escape;
      if (escaped) character = take();
      if (character.empty()) fail("the pattern ends in its escape character");
      if (!escaped && similar && (in_brackets || Text("[|()*+?{},").contains(character))) {
        in_brackets = character == "[" || (in_brackets && character != "]");
        regex += character;
      } else if (!escaped && character == "%") {
        regex += ".*";
        pieces_.emplace_back();
      } else if (!escaped && character == "_") {
        regex += '.';
        needs_regex = true;
      } else {
        regex += regex_for(character);
        pieces_.back() += character;
      }
    }
    if (needs_regex) regex_.emplace(regex);
  }

  bool match(Text text) const {
    if (regex_) return regex_->matches_all_of(text);
    if (pieces_.size() == 1) return text == pieces_.front();
    if (!text.starts_with(pieces_.front())) return false;
    text.remove_prefix(pieces_.front().size());
    for (const std::string& piece : std::span(pieces_).subspan(1, pieces_.size() - 2)) {
      const std::size_t found = text.find(piece);
      if (found == Text::npos) return false;
      text.remove_prefix(found + piece.size());
    }
    return text.ends_with(pieces_.back());
  }

 private:
  /// What lies between the percent signs, which is all that most patterns need.
  std::vector<std::string> pieces_ = {""};
  std::optional<Regex> regex_;
};

Expression like(Call& call) {
  const bool similar = call.name != "LIKE";
  std::string escape = similar ? "" : "\\";
  if (call.size() == 3) {
    const Value given = call.constant(2);
    if (is_null(given) || count_characters(std::get<std::string>(given)) != 1)
      call.refuse("ESCAPE takes one character.");
    escape = std::get<std::string>(given);
  }
  return call.returns(Type::boolean(), [=, compiled = LastCompiled<Wildcards>()](Text text, Text pattern) mutable {
    return compiled(pattern, escape, similar).match(text);
  });
}

/// Makes a function of `(frame, text, regex)` one of a text and a pattern.
auto with_regex(auto compute) {
  return [=, compiled = LastCompiled<Regex>()](Frame& frame, Text text, Text pattern) mutable {
    return compute(frame, text, compiled(pattern));
  };
}

std::optional<int> group_asked(Frame& frame, const Regex& regex, Int otherwise) {
  const Int group = frame.get_or<Int>(2, otherwise);
  return group < 0 || group > regex.groups() ? std::nullopt : std::optional(static_cast<int>(group));
}

std::optional<Text> extract(Frame& frame, Text text, Regex& regex) {
  const std::optional<int> group = group_asked(frame, regex, 0);
  std::size_t from = 0;
  return group && regex.find(text, from, *group) ? regex.group(*group) : std::nullopt;
}

Built extract_all(Frame& frame, Text text, Regex& regex) {
  const std::optional<int> group = group_asked(frame, regex, 1);
  if (!group) return nullptr;
  std::string& all = frame.text();
  for (std::size_t from = 0; regex.find(text, from, *group);) {
    encode_view(regex.group(*group) ? ValueView(*regex.group(*group)) : ValueView(), all);
  }
  return &all;
}

/// Visits the text before each match, and returns what follows the last.
Text for_each_gap(Text text, Regex& regex, auto visit) {
  if (text.empty()) text = "";
  const char* start = text.data();
  for (std::size_t from = 0; regex.find(text, from); start = regex.group(0)->end()) {
    visit(Text(start, regex.group(0)->begin()));
  }
  return {start, text.end()};
}

/// As in Flink, the replacement is plain text.
Built replace_matches(Frame& frame, Text text, Regex& regex) {
  std::string& replaced = frame.text();
  const Text rest = for_each_gap(
      text, regex, [&](Text gap) { check_text_size(replaced.append(gap).append(frame.get<Text>(2)).size()); });
  return &(replaced += rest);
}

std::string text_to_map(Frame& frame, Text text, Regex& between_pairs, Regex& within_pair) {
  std::string& entries = frame.text();
  const auto add = [&](Text pair) {
    std::size_t from = 0;
    const bool has_value = !pair.empty() && within_pair.find(pair, from);
    encode(has_value ? Text(pair.begin(), within_pair.group(0)->begin()) : pair, entries);
    encode_view(has_value ? Text(within_pair.group(0)->end(), pair.end()) : ValueView(), entries);
  };
  if (const Text last = for_each_gap(text, between_pairs, add); !last.empty()) add(last);
  return without_repeated_keys(entries);
}

}  // namespace

void add_patterns(FunctionTable& table) {
  table.bind("LIKE|SIMILAR TO(STRING, STRING, STRING?)", like);
  table.add("REGEXP(STRING, REGEX) BOOLEAN",
            with_regex([](Frame&, Text text, Regex& regex) { return regex.occurs_in(text); }));
  table.add("REGEXP_EXTRACT(STRING, REGEX, INT?) STRING", with_regex(extract));
  table.add("REGEXP_SUBSTR(STRING, REGEX) STRING", with_regex(extract));
  table.add("REGEXP_EXTRACT_ALL(STRING, REGEX, INT?) ARRAY<STRING>", with_regex(extract_all));
  table.add("REGEXP_REPLACE(STRING, REGEX, STRING) STRING", with_regex(replace_matches));
  table.add("REGEXP_COUNT(STRING, REGEX) INT", with_regex([](Frame&, Text text, Regex& regex) {
              Int count = 0;
              for (std::size_t from = 0; regex.find(text, from);) ++count;
              return count;
            }));
  table.add("REGEXP_INSTR(STRING, REGEX) INT", with_regex([](Frame&, Text text, Regex& regex) -> std::size_t {
              std::size_t from = 0;
              if (!regex.find(text, from)) return 0;
              return text.empty() ? 1 : count_characters({text.begin(), regex.group(0)->begin()}) + 1;
            }));
  table.add("STR_TO_MAP(STRING, REGEX?, REGEX?) MAP<STRING, STRING>",
            [outer = LastCompiled<Regex>(), inner = LastCompiled<Regex>()](Frame& frame, Text text) mutable {
              return text_to_map(frame, text, outer(frame.get_or<Text>(1, ",")), inner(frame.get_or<Text>(2, "=")));
            });
}

}  // namespace flow::sql
