#include "libflow/sql/syntax/grammar.hpp"

namespace flow::sql::syntax {
namespace {

void parse_row_fields(Cursor& in, TypeName& row) {
  const std::string_view closing = in.accept("<") ? ">" : (in.expect("("), ")");
  do {
    row.field_names.push_back(in.name().text);
    row.parts.push_back(parse_type(in));
    if (in.at(Token::Kind::text)) in.take();  // A comment.
  } while (in.accept(","));
  in.expect(closing);
}

TypeName parse_plain_type(Cursor& in) {
  if (!in.at(Token::Kind::word)) in.fail_expecting("a type");
  TypeName type{.place = in.place(), .name = in.take().key};
  if (type.name == "ROW") {
    parse_row_fields(in, type);
  } else if (in.accept("<")) {
    type.parts = in.list(parse_type);
    in.expect(">");
  } else if (in.at("(")) {
    type.parameters = in.list_in_parentheses(
        [](Cursor& digits) { return static_cast<int>(std::min<std::uint64_t>(digits.whole_number(), INT32_MAX)); });
  }
  if (type.name == "DOUBLE") in.accept("PRECISION");
  if (type.name == "TIMESTAMP" && in.accept("WITH LOCAL TIME ZONE")) type.name = "TIMESTAMP_LTZ";
  if (in.at("WITH TIME ZONE")) refuse_at(in.place(), "WITH TIME ZONE", "Use TIMESTAMP_LTZ.");
  in.accept("WITHOUT TIME ZONE");
  return type;
}

}  // namespace

TypeName parse_type(Cursor& in) {
  Nesting nesting = in.nest();
  TypeName type = parse_plain_type(in);
  while (true) {
    type.not_null = in.accept_any({"NOT NULL", "NULL"}) == "NOT NULL";
    if (!in.at_any({"ARRAY", "MULTISET"})) return type;
    nesting.deepen(in.place());
    TypeName collection{.place = type.place, .name = in.take().key};
    collection.parts.push_back(std::move(type));
    type = std::move(collection);
  }
}

}  // namespace flow::sql::syntax
