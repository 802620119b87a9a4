#pragma once

#include <string>
#include <vector>

#include "libflow/sql/binder/columns.hpp"
#include "libflow/sql/syntax/tree.hpp"

namespace flow::sql {

/// In a subquery, the columns of the query around it count from here, until the two are joined.
inline constexpr std::uint32_t first_outer_column = 1 << 24;

/// The columns that names can stand for.
struct Scope {
  struct Entry {
    /// The table's name or alias, if it has one.
    std::string table;
    std::string name;
    Expression value;
    /// A column that USING has merged is found only with its table's name.
    bool needs_table = false;
  };

  std::vector<Entry> entries = {};
  const Scope* outer = nullptr;

  /// Adds columns, the first of which has the index `first`.
  void add(const std::string& table, const Fields& fields, std::size_t first = 0);

  // These throw a `ScriptError` if there is none, or for `resolve` several.
  Expression resolve(const std::vector<std::string>& path, const Place& place) const;
  /// What `*`, `table.*` or `row.*` stands for.
  std::vector<Entry> expand(const syntax::Expression& star) const;

  bool has(const std::string& name) const;
};

}  // namespace flow::sql
