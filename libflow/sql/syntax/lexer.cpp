#include "libflow/sql/syntax/lexer.hpp"

#include <algorithm>
#include <array>

#include "libflow/formats/values/ascii.hpp"
#include "libflow/sql/data/spelling.hpp"

namespace flow::sql {
namespace {

using formats::is_digit;
using Kind = Token::Kind;

/// Text copied from a web page brings no-break spaces, and some editors start a file with a byte-order mark.
constexpr std::array<std::string_view, 7> spaces = {" ", "\t", "\r", "\n", "\f", "\xC2\xA0", "\xEF\xBB\xBF"};
constexpr std::array<std::string_view, 6> long_symbols = {"<=", ">=", "<>", "!=", "||", "=>"};

bool is_letter(char c) {
  return (formats::to_lower(c) >= 'a' && formats::to_lower(c) <= 'z') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

class Lexer {
 public:
  explicit Lexer(std::string_view script) : script_(script) {}

  Token next() {
    const bool closed = skip_spaces_and_comments();
    const std::size_t start = at_;
    Token token = closed ? read() : Token{Kind::unclosed, "comment"};
    token.offset = start;
    token.end = at_;
    return token;
  }

 private:
  std::string_view rest() const { return script_.substr(at_); }
  char peek(std::size_t ahead = 0) const { return at_ + ahead < script_.size() ? script_[at_ + ahead] : '\0'; }

  template <std::size_t Count>
  std::size_t length_of_any(const std::array<std::string_view, Count>& starts) const {
    const auto found = std::ranges::find_if(starts, [this](auto start) { return rest().starts_with(start); });
    return found == starts.end() ? 0 : found->size();
  }

  /// The one hint that changes a result. All others are comments.
  bool at_options_hint() const {
    return rest().starts_with("/*+") &&
           formats::equal_ignoring_case(formats::trimmed(rest().substr(3, 200)).substr(0, 7), "options");
  }

  /// Returns false at a comment that never ends.
  bool skip_spaces_and_comments() {
    while (true) {
      if (const std::size_t space = length_of_any(spaces)) {
        at_ += space;
      } else if (rest().starts_with("--")) {
        at_ = std::min(script_.find_first_of("\r\n", at_), script_.size());
      } else if (rest().starts_with("/*") && !at_options_hint()) {
        const std::size_t end = script_.find("*/", at_ + 2);
        if (end == std::string_view::npos) return false;
        at_ = end + 2;
      } else {
        return true;
      }
    }
  }

  Token read() {
    if (rest().empty()) return {};
    const char first = peek();
    if (first == '\'') return quoted(Kind::text);
    if (first == '`') return quoted(Kind::quoted_name);
    if (formats::to_lower(first) == 'x' && peek(1) == '\'') {
      ++at_;
      return quoted(Kind::binary);
    }
    if (formats::equal_ignoring_case(rest().substr(0, 3), "u&'")) {
      at_ += 2;
      return quoted(Kind::escaped_text);
    }
    if (is_digit(first) || (first == '.' && is_digit(peek(1)))) return number();
    return is_letter(first) ? word() : symbol();
  }

  Token quoted(Kind kind) {
    const char quote = script_[at_++];
    std::string text;
    while (true) {
      const std::size_t end = script_.find(quote, at_);
      if (end == std::string_view::npos) return {Kind::unclosed, "quote"};
      text += script_.substr(at_, end - at_);
      at_ = end + 1;
      if (peek() != quote) return {kind, std::move(text)};
      text += script_[at_++];
    }
  }

  void skip_digits() {
    while (is_digit(peek())) ++at_;
  }

  Token number() {
    const std::size_t start = at_;
    skip_digits();
    if (peek() == '.') ++at_;
    skip_digits();
    const std::size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if (formats::to_lower(peek()) == 'e' && is_digit(peek(1 + sign))) at_ += 1 + sign;
    skip_digits();
    return {Kind::number, std::string(script_.substr(start, at_ - start))};
  }

  Token word() {
    const std::size_t start = at_;
    while ((is_letter(peek()) || is_digit(peek())) && length_of_any(spaces) == 0) ++at_;
    const std::string_view text = script_.substr(start, at_ - start);
    return {Kind::word, std::string(text), in_capitals(text)};
  }

  Token symbol() {
    std::size_t length = std::max<std::size_t>(length_of_any(long_symbols), 1);
    if (rest().starts_with("/*+")) {
      length = 3;
      in_hint_ = true;
    } else if (in_hint_ && rest().starts_with("*/")) {
      length = 2;
      in_hint_ = false;
    }
    const std::string text(rest().substr(0, length));
    at_ += length;
    return {Kind::symbol, text, text};
  }

  std::string_view script_;
  std::size_t at_ = 0;
  bool in_hint_ = false;
};

}  // namespace

std::vector<Token> tokenize(std::string_view script) {
  Lexer lexer(script);
  std::vector<Token> tokens;
  do {
    tokens.push_back(lexer.next());
  } while (tokens.back().kind != Kind::end && tokens.back().kind != Kind::unclosed);
  return tokens;
}

}  // namespace flow::sql
