#pragma once

#include <initializer_list>
#include <type_traits>
#include <vector>

#include "libflow/sql/syntax/lexer.hpp"
#include "libflow/sql/syntax/tree.hpp"

namespace flow::sql::syntax {

/// Throws unless `depth` is within `max_depth`.
void check_depth(int depth, const Place& place);

/// Counts one level of nesting for as long as it lives.
class Nesting {
 public:
  Nesting(int& depth, const Place& place) : depth_(depth), outer_(depth) { deepen(place); }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { depth_ = outer_; }

  /// For a chain, such as of joins, each link of which holds all before it.
  void deepen(const Place& place) {
    check_depth(depth_ + 1, place);
    ++depth_;
  }

 private:
  int& depth_;
  int outer_;
};

/// A script's tokens, and how far the parser has come. A *phrase* is keywords or symbols with spaces between them.
class Cursor {
 public:
  explicit Cursor(std::shared_ptr<const ScriptText> script);

  const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
  const Token& take();
  Place place() const { return {script_, peek().offset}; }
  /// The script from there to the end of the last token that was taken.
  std::string text_since(const Place& start) const;

  bool at(Token::Kind kind) const { return peek().kind == kind; }
  bool at(std::string_view phrase, std::size_t ahead = 0) const { return match(phrase, ahead) > 0; }
  bool at_any(std::initializer_list<std::string_view> phrases, std::size_t ahead = 0) const;
  /// A quoted name, or a word that is not reserved.
  bool at_name() const;

  bool accept(std::string_view phrase);
  /// Returns the phrase that it took, or an empty one.
  std::string_view accept_any(std::initializer_list<std::string_view> phrases);
  void expect(std::string_view phrase);
  [[noreturn]] void fail_expecting(std::string_view what) const;

  Name name();
  /// Drops the default catalog and database before the name.
  Name table_name();
  Name text();
  std::uint64_t whole_number();

  Nesting nest() { return {depth_, place()}; }

  /// One or more, with commas between them.
  template <class Parse>
  auto list(Parse parse) {
    std::vector<std::invoke_result_t<Parse, Cursor&>> items;
    do {
      items.push_back(parse(*this));
    } while (accept(","));
    return items;
  }

  template <class Parse>
  auto list_in_parentheses(Parse parse) {
    expect("(");
    auto items = list(parse);
    expect(")");
    return items;
  }

  std::vector<Name> names_in_parentheses();

 private:
  /// The number of tokens, or zero.
  std::size_t match(std::string_view phrase, std::size_t ahead) const;

  std::shared_ptr<const ScriptText> script_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace flow::sql::syntax
