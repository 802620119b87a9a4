#include "libflow/sql/data/utf8.hpp"

#include <algorithm>
#include <unicode/casemap.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <utility>

#include "libflow/formats/values/ascii.hpp"

namespace flow::sql {
namespace {

icu::StringPiece piece_of(Text text) { return {text.data(), static_cast<std::int32_t>(text.size())}; }

using ChangeCase = void(const char*, std::uint32_t, icu::StringPiece, icu::ByteSink&, icu::Edits*, UErrorCode&);

void change_case(Text text, std::string& out, char first_letter, ChangeCase* convert) {
  if (formats::is_ascii(text)) {
    out = text;
    for (char& letter : out) {
      const bool changes = static_cast<std::uint8_t>(letter - first_letter) < 26;
      letter = static_cast<char>(letter ^ static_cast<int>(changes) << 5);
    }
    return;
  }
  out.clear();
  icu::StringByteSink<std::string> sink(&out);
  UErrorCode error = U_ZERO_ERROR;
  convert("", 0, piece_of(text), sink, nullptr, error);
}

}  // namespace

std::size_t count_characters(Text text) {
  return formats::is_ascii(text) ? text.size()
                                 : static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

Text first_characters(Text text, Int count) {
  if (count <= 0) return text.substr(0, 0);
  if (std::cmp_greater_equal(count, text.size())) return text;
  const auto size = static_cast<std::size_t>(count);
  if (formats::is_ascii(text.substr(0, size + 1))) return text.substr(0, size);
  return {text.begin(), std::ranges::find_if(text, [&](char byte) { return starts_character(byte) && count-- == 0; })};
}

char32_t first_code_point(Text text) {
  if (formats::is_ascii(text.substr(0, 1))) return static_cast<char32_t>(text.front());
  return static_cast<char32_t>(icu::UnicodeString::fromUTF8(piece_of(text.substr(0, 4))).char32At(0));
}

void append_code_point(char32_t code_point, std::string& out) {
  icu::UnicodeString(static_cast<UChar32>(code_point)).toUTF8String(out);
}

std::string as_valid_utf8(Text bytes) {
  if (formats::is_ascii(bytes)) return std::string(bytes);
  std::string text;
  return icu::UnicodeString::fromUTF8(piece_of(bytes)).toUTF8String(text);
}

void to_upper_case(Text text, std::string& out) { change_case(text, out, 'a', icu::CaseMap::utf8ToUpper); }
void to_lower_case(Text text, std::string& out) { change_case(text, out, 'A', icu::CaseMap::utf8ToLower); }

std::size_t display_width(Text text) {
  if (formats::is_ascii(text)) return text.size();
  std::size_t width = 0;
  for (; !text.empty(); text = without_first_characters(text, 1)) {
    const auto character = static_cast<UChar32>(first_code_point(text));
    const auto kind = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    if (u_charType(character) != U_NON_SPACING_MARK) width += kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
  }
  return width;
}

}  // namespace flow::sql
