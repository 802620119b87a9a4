#include "libflow/sql/syntax/parser.hpp"

#include <fmt/core.h>

#include "libflow/sql/syntax/grammar.hpp"

namespace flow::sql {
namespace {

using namespace syntax;
using What = decltype(Statement::what);

SelectItem parse_static_partition(Cursor& in) {
  Name column = in.name();
  in.expect("=");
  return {parse_expression(in), std::move(column)};
}

Insert parse_insert(Cursor& in) {
  in.expect("INSERT");
  const bool overwrite = in.accept("OVERWRITE");
  if (!overwrite) in.expect("INTO");
  in.accept("TABLE");
  Insert insert{in.table_name(), overwrite, parse_options_hint(in)};
  if (in.accept("PARTITION")) insert.partition = in.list_in_parentheses(parse_static_partition);
  if (in.at("(") && !at_query(in, 1) && !in.at("( (")) insert.columns = in.names_in_parentheses();
  insert.query = parse_query(in);
  return insert;
}

std::optional<Inserts> accept_inserts(Cursor& in) {
  Inserts set;
  if (in.at("INSERT")) {
    set.inserts.push_back(parse_insert(in));
    return set;
  }
  if (in.accept_any({"STATEMENT SET BEGIN", "BEGIN STATEMENT SET ;"}).empty()) return std::nullopt;
  do {
    set.inserts.push_back(parse_insert(in));
    in.expect(";");
  } while (!in.accept("END"));
  return set;
}

[[noreturn]] void refuse_statement(const Cursor& in, const Place& start, std::string_view verb) {
  refuse_at(start, fmt::format("{} {:.40}", verb, in.peek().key));
}

What parse_create(Cursor& in, const Place& start) {
  in.accept("TEMPORARY");
  if (in.accept("TABLE")) return parse_create_table(in);
  if (in.at_any({"FUNCTION", "SYSTEM FUNCTION"})) {
    refuse_at(start, "CREATE FUNCTION", "A C++ job can register functions of its own.");
  }
  if (!in.accept("VIEW")) refuse_statement(in, start, in.accept("OR") ? "CREATE OR" : "CREATE");
  const bool if_not_exists = in.accept("IF NOT EXISTS");
  NamedQuery view{in.table_name()};
  if (in.at("(")) view.columns = in.names_in_parentheses();
  if (in.accept("COMMENT")) in.text();
  in.expect("AS");
  view.query = parse_query(in);
  return CreateView{std::move(view), if_not_exists};
}

Drop parse_drop(Cursor& in, const Place& start) {
  in.accept("TEMPORARY");
  const std::string_view kind = in.accept_any({"TABLE", "VIEW"});
  if (kind.empty()) refuse_statement(in, start, "DROP");
  const bool if_exists = in.accept("IF EXISTS");
  return {in.table_name(), kind == "VIEW", if_exists};
}

bool at_end_of_statement(const Cursor& in) { return in.at(";") || in.at(Token::Kind::end); }

/// In quotes, or bare as older scripts have it: `SET parallelism.default = 2`.
Name parse_setting_part(Cursor& in) {
  if (in.at(Token::Kind::text)) return in.text();
  const Place start = in.place();
  while (!in.at("=") && !at_end_of_statement(in)) in.take();
  return {in.text_since(start), start};
}

Set parse_set(Cursor& in) {
  if (at_end_of_statement(in)) return {};
  Name key = parse_setting_part(in);
  in.expect("=");
  return {Option{std::move(key), parse_setting_part(in)}};
}

Explain parse_explain(Cursor& in) {
  while (!in.accept_any({"PLAN FOR", "CHANGELOG_MODE", "ESTIMATED_COST", "PLAN_ADVICE", ",", "EXECUTE"}).empty()) {
  }
  if (in.at("JSON_EXECUTION_PLAN")) refuse_at(in.place(), "JSON_EXECUTION_PLAN");
  if (std::optional<Inserts> inserts = accept_inserts(in)) return {std::move(*inserts)};
  return {parse_query(in)};
}

Show parse_show(Cursor& in, const Place& start) {
  if (!in.accept_any({"COLUMNS FROM", "COLUMNS IN"}).empty()) return {"COLUMNS", in.table_name()};
  if (const std::string_view what = in.accept_any({"CREATE TABLE", "CREATE VIEW"}); !what.empty()) {
    return {std::string(what), in.table_name()};
  }
  const std::string_view what =
      in.accept_any({"TABLES", "VIEWS", "FUNCTIONS", "CATALOGS", "DATABASES", "CURRENT CATALOG", "CURRENT DATABASE"});
  if (what.empty()) refuse_statement(in, start, "SHOW");
  if (!at_end_of_statement(in)) refuse_statement(in, in.place(), "SHOW with");
  return {std::string(what)};
}

What parse_statement(Cursor& in) {
  const Place start = in.place();
  in.accept("EXECUTE");
  if (std::optional<Inserts> inserts = accept_inserts(in)) return std::move(*inserts);
  if (at_query(in) || in.at_any({"(", "TABLE"})) return parse_query(in);
  if (in.accept("CREATE")) return parse_create(in, start);
  if (in.accept("DROP")) return parse_drop(in, start);
  if (in.accept("SET")) return parse_set(in);
  if (in.accept("RESET")) return at_end_of_statement(in) ? Reset() : Reset{parse_setting_part(in)};
  if (in.accept("EXPLAIN")) return parse_explain(in);
  if (in.accept("SHOW")) return parse_show(in, start);
  if (in.accept("DESCRIBE") || in.accept("DESC")) return Show{"COLUMNS", in.table_name()};
  if (in.at_any({"ALTER", "USE", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "REPLACE", "CALL", "ANALYZE", "LOAD",
                 "UNLOAD", "ADD", "REMOVE", "COMPILE", "PLAN", "STOP"})) {
    refuse_at(start, "the statement " + in.peek().key);
  }
  in.fail_expecting("a statement, such as SELECT, INSERT or CREATE TABLE");
}

/// There is one catalog with one database, so choosing those does nothing.
bool accept_use_of_default(Cursor& in) {
  const std::size_t name = in.at("USE CATALOG") ? 2 : 1;
  if (!in.at("USE") || in.peek(name).text != (name == 2 ? "default_catalog" : "default_database")) return false;
  for (std::size_t token = 0; token <= name; ++token) in.take();
  return true;
}

void check_encoding_and_size(const ScriptText& script) {
  const std::string name = script.name.empty() ? "the script" : script.name;
  if (script.text.size() > max_script_bytes) {
    throw Error(fmt::format("{} is longer than {} MiB\n  Keep data in files, and read those as tables.", name,
                            max_script_bytes >> 20));
  }
  if (script.text.starts_with("\xFF\xFE") || script.text.starts_with("\xFE\xFF")) {
    throw Error(fmt::format("{} is in UTF-16\n  Save it as UTF-8.", name));
  }
}

}  // namespace

std::vector<Statement> parse_script(std::string text, std::string name) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  const auto script = std::make_shared<const ScriptText>(ScriptText{std::move(name), std::move(text)});
  check_encoding_and_size(*script);
  Cursor in(script);
  std::vector<Statement> statements;
  while (!in.at(Token::Kind::end)) {
    if (in.accept(";") || accept_use_of_default(in)) continue;
    const Place start = in.place();
    statements.push_back({start, parse_statement(in), in.text_since(start)});
    if (!at_end_of_statement(in)) in.fail_expecting("the end of the statement");
  }
  return statements;
}

bool is_complete(std::string_view text) {
  const std::vector<Token> tokens = tokenize(text);
  if (tokens.back().kind == Token::Kind::unclosed) return false;
  bool in_set = false;
  for (std::size_t index = 1; index < tokens.size(); ++index) {
    const std::string& before = tokens[index - 1].key;
    if (before == "STATEMENT" && tokens[index].key == "SET") in_set = true;
    if (before == ";" && tokens[index].key == "END") in_set = false;
  }
  return tokens.size() == 1 || (!in_set && tokens[tokens.size() - 2].key == ";");
}

}  // namespace flow::sql
