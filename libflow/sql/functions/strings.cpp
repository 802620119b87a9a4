#include "libflow/formats/values/ascii.hpp"
#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/data/utf8.hpp"
#include "libflow/sql/functions/function_table.hpp"

namespace flow::sql {
namespace {

/// Built in the frame's own string.
using Built = const std::string*;

constexpr Int all = std::numeric_limits<Int>::max();

Int length_of(Text text) { return static_cast<Int>(count_characters(text)); }

std::optional<Text> substring(Frame& frame, Text text, Int from) {
  const Int count = frame.get_or<Int>(2, all);
  if (count < 0) return std::nullopt;
  const Int skipped = from < 0 ? length_of(text) + from : std::max<Int>(from - 1, 0);
  return skipped < 0 ? Text() : first_characters(without_first_characters(text, skipped), count);
}

/// From 1, or 0 if it is not there.
Int position_of(Text part, Text text, Int from) {
  if (part.empty()) return 1;
  const std::size_t found = text.find(part, first_characters(text, std::max<Int>(from, 1) - 1).size());
  return found == Text::npos ? 0 : length_of(text.substr(0, found)) + 1;
}

Text trim(Text text, Text characters, bool leading, bool trailing) {
  const auto is_trimmed = [=](Text character) { return characters.contains(character); };
  while (leading && !text.empty() && is_trimmed(first_characters(text, 1))) text = without_first_characters(text, 1);
  while (trailing && !text.empty()) {
    std::size_t last = text.size() - 1;
    while (last > 0 && !starts_character(text[last])) --last;
    if (!is_trimmed(text.substr(last))) break;
    text = text.substr(0, last);
  }
  return text;
}

template <bool leading, bool trailing>
Text trim_ends(Frame& frame, Text text) {
  return trim(text, frame.get_or<Text>(1, " "), leading, trailing);
}

template <bool left>
Built pad(Frame& frame, Text text, Int length, Text filler) {
  if (length < 0 || filler.empty()) return nullptr;
  check_text_size(length);
  text = first_characters(text, length);
  std::string& padded = frame.text();
  if (!left) padded = text;
  const Int step = length_of(filler);
  for (Int missing = length - length_of(text); missing > 0; missing -= step)
    padded += first_characters(filler, missing);
  if (left) padded += text;
  return &padded;
}

/// Visits what lies between the delimiters, until `visit` returns false.
void for_each_piece(Text text, Text delimiter, auto visit) {
  while (true) {
    const std::size_t end = delimiter.empty() ? first_characters(text, 1).size() : text.find(delimiter);
    if (!visit(text.substr(0, end)) || end >= text.size()) return;
    text.remove_prefix(end + delimiter.size());
  }
}

Built replace(Frame& frame, Text text, Text part, Text replacement) {
  std::string& replaced = frame.text();
  const bool at_both_ends = part.empty() && !text.empty();
  if (part.empty()) replaced = replacement;
  bool first = true;
  for_each_piece(text, part, [&](Text piece) {
    replaced.append(std::exchange(first, false) ? Text() : replacement).append(piece);
    check_text_size(replaced.size());
    return true;
  });
  return &replaced.append(at_both_ends ? replacement : Text());
}

Built overlay(Frame& frame, Text text, Text inserted, Int from) {
  std::string& result = frame.text();
  if (from <= 0 || from > length_of(text)) return &(result = text);
  const Text head = first_characters(text, from - 1);
  const Int dropped = frame.get_or<Int>(3, length_of(inserted));
  return &result.append(head).append(inserted).append(without_first_characters(text.substr(head.size()), dropped));
}

Built initial_capitals(Frame& frame, Text text) {
  std::string& words = frame.text() = text;
  bool within_word = false;
  for (char& letter : words) {
    const char lower = formats::to_lower(letter);
    const bool is_letter = lower >= 'a' && lower <= 'z';
    if (is_letter) letter = within_word ? lower : static_cast<char>(lower - 'a' + 'A');
    within_word = is_letter || formats::is_digit(letter);
  }
  return &words;
}

Built reverse(Frame& frame, Text text) {
  std::string& reversed = frame.text() = text;
  std::size_t end = text.size();
  for_each_piece(text, "", [&](Text character) {
    std::ranges::copy(character, reversed.begin() + static_cast<std::ptrdiff_t>(end -= character.size()));
    return true;
  });
  return &reversed;
}

Built translate(Frame& frame, Text text, Text from, Text to) {
  std::string& translated = frame.text();
  for_each_piece(text, "", [&](Text character) {
    const Int place = character.empty() ? 0 : position_of(character, from, 1);
    translated += place == 0 ? character : first_characters(without_first_characters(to, place - 1), 1);
    return true;
  });
  return &translated;
}

Built join(Frame& frame, std::size_t first, Text separator) {
  std::string& joined = frame.text();
  bool any = false;
  for (std::size_t index = first; index < frame.size(); ++index) {
    if (frame.is_null(index)) continue;
    if (std::exchange(any, true)) joined += separator;
    joined += frame.get<Text>(index);
  }
  check_text_size(joined.size());
  return &joined;
}

void add_building(FunctionTable& table) {
  const auto concatenate = [](Frame& frame) { return join(frame, 0, ""); };
  table.add("||(PRINTABLE, PRINTABLE) STRING", concatenate);
  table.add("CONCAT(PRINTABLE, PRINTABLE...) STRING", concatenate);
  table
      .add("CONCAT_WS(STRING, PRINTABLE...) STRING",
           [](Frame& frame, Text separator) { return frame.is_null(0) ? nullptr : join(frame, 1, separator); })
      .with_nulls();
  table.add("UPPER(STRING) STRING", [](Frame& frame, Text text) -> Built {
    to_upper_case(text, frame.scratch);
    return &frame.scratch;
  });
  table.add("LOWER(STRING) STRING", [](Frame& frame, Text text) -> Built {
    to_lower_case(text, frame.scratch);
    return &frame.scratch;
  });
  table.add("INITCAP(STRING) STRING", initial_capitals);
  table.add("LPAD(STRING, INT, STRING) STRING", pad<true>);
  table.add("RPAD(STRING, INT, STRING) STRING", pad<false>);
  table.add("REPLACE(STRING, STRING, STRING) STRING", replace);
  table.add("TRANSLATE(STRING, STRING, STRING) STRING", translate);
  table.add("OVERLAY(STRING, STRING, INT, INT?) STRING", overlay);
  table.add("REVERSE(STRING) STRING", reverse);
  table.add("REPEAT(STRING, INT) STRING", [](Frame& frame, Text text, Int count) -> Built {
    check_text_size(Int128{count} * text.size());
    std::string& repeated = frame.text();
    for (; count > 0 && !text.empty(); --count) repeated += text;
    return &repeated;
  });
  table.add("CHR(INT) STRING", [](Frame& frame, Int code) -> Built {
    std::string& character = frame.text();
    if (code >= 0) append_code_point(static_cast<char32_t>(code % 256), character);
    return &character;
  });
}

void add_cutting(FunctionTable& table) {
  table.add("SUBSTRING|SUBSTR(STRING, INT, INT?) STRING", substring);
  table.add("LEFT(STRING, INT) STRING", first_characters);
  table.add("RIGHT(STRING, INT) STRING", [](Text text, Int count) {
    return without_first_characters(text, length_of(text) - std::max<Int>(count, 0));
  });
  table.add("TRIM(STRING) STRING", trim_ends<true, true>);
  table.add("TRIM(STRING, STRING, STRING) STRING", [](Text ends, Text characters, Text text) {
    return trim(text, characters, ends != "TRAILING", ends != "LEADING");
  });
  table.add("BTRIM(STRING, STRING?) STRING", trim_ends<true, true>);
  table.add("LTRIM(STRING, STRING?) STRING", trim_ends<true, false>);
  table.add("RTRIM(STRING, STRING?) STRING", trim_ends<false, true>);
  table.add("SPLIT_INDEX(STRING, STRING, INT) STRING", [](Text text, Text delimiter, Int index) {
    std::optional<Text> found;
    if (index < 0 || text.empty()) return found;
    for_each_piece(text, delimiter.empty() ? " " : delimiter, [&](Text piece) {
      if (index-- == 0) found = piece;
      return !found;
    });
    return found;
  });
  table.add("SPLIT(STRING, STRING) ARRAY<STRING>", [](Frame& frame, Text text, Text delimiter) -> Built {
    std::string& pieces = frame.text();
    if (!text.empty()) for_each_piece(text, delimiter, [&](Text piece) { return encode(piece, pieces), true; });
    return &pieces;
  });
}

void add_searching(FunctionTable& table) {
  table.add("CHAR_LENGTH|CHARACTER_LENGTH(STRING) INT", length_of);
  table.add("POSITION|LOCATE(STRING, STRING, INT?) INT",
            [](Frame& frame, Text part, Text text) { return position_of(part, text, frame.get_or<Int>(2, 1)); });
  table.add("INSTR(STRING, STRING) INT", [](Text text, Text part) { return position_of(part, text, 1); });
  table.add("STARTSWITH(BYTES, BYTES) BOOLEAN", [](Text text, Text part) { return text.starts_with(part); });
  table.add("ENDSWITH(BYTES, BYTES) BOOLEAN", [](Text text, Text part) { return text.ends_with(part); });
  table.add("ASCII(STRING) INT",
            [](Text text) { return text.empty() ? 0 : Int{static_cast<std::int8_t>(text.front())}; });
  table
      .add("ELT(INT, STRING, STRING...) STRING",
           [](Frame& frame, Int index) {
             const bool is_there = !frame.is_null(0) && index >= 1 && std::cmp_less(index, frame.size());
             return is_there ? frame.view(static_cast<std::size_t>(index)) : ValueView();
           })
      .with_nulls();
}

}  // namespace

void add_string_functions(FunctionTable& table) {
  add_building(table);
  add_cutting(table);
  add_searching(table);
}

}  // namespace flow::sql
