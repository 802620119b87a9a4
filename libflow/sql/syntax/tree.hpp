#pragma once

// A script as it was written: no name is resolved, and nothing has a type.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "libflow/sql/syntax/place.hpp"

namespace flow::sql::syntax {

/// How deep expressions, types, subqueries and views may nest. Lists, and chains of AND, OR and UNION ALL, are flat.
inline constexpr int max_depth = 200;

struct Name {
  std::string text;
  Place place = {};
};

struct TypeName {
  Place place;
  /// In capitals, and one word: `DOUBLE` for `DOUBLE PRECISION`, `TIMESTAMP_LTZ` for `WITH LOCAL TIME ZONE`.
  std::string name;
  std::vector<int> parameters = {};
  std::vector<TypeName> parts = {};
  /// Of a ROW.
  std::vector<std::string> field_names = {};
  bool not_null = false;
};

struct Query;
struct OverClause;
using QueryPtr = std::shared_ptr<const Query>;

struct Expression {
  enum class Kind : std::uint8_t {
    /// `path` is such as `o.device.os`.
    name,
    /// `path` is what stands before the `*`.
    star,
    null,
    boolean,
    number,
    text,
    binary,
    /// Such as `DATE '2024-01-01'`. `path` holds the type's name.
    typed_text,
    /// `path` holds one unit, or the two of `DAY TO SECOND`.
    interval,
    /// A function or an operator, named by `text`. Words among its arguments, such as a unit of time, become texts.
    call,
    /// `text` is `CAST` or `TRY_CAST`.
    cast,
    field,
    scalar_query,
    exists,
    in_query,
  };

  Kind kind = Kind::null;
  Place place = {};
  std::string text = {};
  std::vector<std::string> path = {};
  std::vector<Expression> operands = {};
  bool distinct = false;
  std::shared_ptr<const Expression> filter = {};
  std::shared_ptr<const OverClause> over = {};
  std::shared_ptr<const TypeName> type = {};
  QueryPtr query = {};
  int depth = 1;

  bool calls(std::string_view function) const { return kind == Kind::call && text == function; }
};

struct SortItem {
  Expression value;
  bool descending = false;
  std::optional<bool> nulls_first = {};
};

struct OverClause {
  Place place;
  /// A window of the WINDOW clause, which this one extends.
  std::optional<Name> base = {};
  std::vector<Expression> partition = {};
  std::vector<SortItem> order = {};
  /// `ROWS`, `RANGE`, or empty if there is no frame.
  std::string unit = {};
  /// The frame ends at the current row, and starts this far before it. Without a value it is unbounded.
  std::optional<Expression> preceding = {};
  /// It is unbounded at both ends.
  bool whole = false;
};

struct Option {
  Name key;
  Name value;
};

enum class JoinType : std::uint8_t { inner, left, right, full };

struct TableReference;
using TablePtr = std::shared_ptr<const TableReference>;

struct NamedTable {
  Name name;
  std::vector<Option> options = {};
  /// `FOR SYSTEM_TIME AS OF`.
  std::optional<Expression> as_of = {};
};

struct WindowFunction {
  std::string function;
  TablePtr data = {};
  std::vector<Expression> partition = {};
  Name time_column = {};
  /// In the order of the function's parameters.
  std::vector<Expression> lengths = {};
};

struct Unnest {
  Expression collection;
  bool with_ordinality = false;
};

struct Join {
  JoinType type = JoinType::inner;
  TablePtr left = {};
  TablePtr right = {};
  std::optional<Expression> condition = {};
  std::vector<Name> using_columns = {};
  bool natural = false;
};

struct TableReference {
  Place place;
  std::variant<NamedTable, QueryPtr, WindowFunction, Unnest, Join> what;
  std::optional<Name> alias = {};
  std::vector<Name> column_aliases = {};
};

struct SelectItem {
  Expression value;
  std::optional<Name> alias = {};
};

struct Select {
  bool distinct = false;
  std::vector<SelectItem> items = {};
  TablePtr from = {};
  std::optional<Expression> where = {};
  /// `ROLLUP`, `CUBE` and `GROUPING SETS` are calls, and lists in parentheses are calls of `ROW`.
  std::vector<Expression> group_by = {};
  std::optional<Expression> having = {};
  std::vector<std::pair<Name, OverClause>> windows = {};
  std::optional<Expression> qualify = {};
};

struct SetOperation {
  /// `UNION`, `INTERSECT` or `EXCEPT`.
  std::string operation;
  bool all = false;
  std::vector<QueryPtr> operands = {};
};

struct Values {
  std::vector<std::vector<Expression>> rows;
};

struct NamedQuery {
  Name name;
  std::vector<Name> columns = {};
  QueryPtr query = {};
};

struct Query {
  Place place;
  std::variant<Select, SetOperation, Values, QueryPtr> body;
  std::vector<NamedQuery> with = {};
  std::vector<SortItem> order = {};
  std::optional<std::uint64_t> limit = {};
  std::uint64_t offset = 0;
};

struct ColumnDefinition {
  Name name;
  /// A computed column has an expression in place of a type.
  std::optional<TypeName> type = {};
  std::optional<Expression> computed = {};
  std::optional<Name> metadata_key = {};
  bool is_virtual = false;
  /// What follows the name, as it was written.
  std::string definition = {};
};

struct WatermarkDefinition {
  Name column;
  Expression value;
  std::string definition = {};
};

struct CreateTable {
  Name name;
  bool if_not_exists = false;
  std::vector<ColumnDefinition> columns = {};
  std::optional<WatermarkDefinition> watermark = {};
  std::vector<Name> primary_key = {};
  std::vector<Name> partition_keys = {};
  std::vector<Option> options = {};
  std::optional<Name> like = {};
  /// What is not taken from the table that it is like: `OPTIONS`, `WATERMARKS`, `GENERATED` and so on.
  std::vector<std::string> excluded = {};
  QueryPtr as_query = {};
};

struct CreateView {
  NamedQuery view;
  bool if_not_exists = false;
};

struct Drop {
  Name name;
  bool view = false;
  bool if_exists = false;
};

/// `SET` alone has no key.
struct Set {
  std::optional<Option> setting;
};

struct Reset {
  std::optional<Name> key;
};

struct Insert {
  Name table;
  bool overwrite = false;
  std::vector<Option> options = {};
  std::vector<SelectItem> partition = {};
  std::vector<Name> columns = {};
  QueryPtr query = {};
};

/// One INSERT, or a statement set.
struct Inserts {
  std::vector<Insert> inserts;
};

struct Explain {
  std::variant<QueryPtr, Inserts> subject;
};

struct Show {
  /// Such as `TABLES` or `CREATE TABLE`.
  std::string what;
  std::optional<Name> name = {};
};

struct Statement {
  Place place;
  std::variant<QueryPtr, Inserts, CreateTable, CreateView, Drop, Set, Reset, Explain, Show> what;
  std::string text = {};
};

}  // namespace flow::sql::syntax
