#pragma once

// How a query reaches the tables that CREATE TABLE describes.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libflow/error.hpp"
#include "libflow/plan/plan.hpp"
#include "libflow/sql/data/row_batch.hpp"

namespace flow::sql {

/// A column that the connector knows: any but a computed one.
struct TableColumn {
  std::string name;
  Type type;
  bool nullable = true;
  /// `METADATA FROM 'key'`.
  std::optional<std::string> metadata = {};
  /// INSERT gives it no value.
  bool is_virtual = false;
};

struct TableDefinition {
  std::string name;
  std::vector<TableColumn> columns;
  std::vector<std::string> primary_key = {};
  std::vector<std::string> partitioned_by = {};
  std::map<std::string, std::string> options = {};
};

/// A fault in a table's options. `key` says at which the message should point, and is empty if one is missing.
class OptionError : public Error {
 public:
  OptionError(std::string key, const std::string& message) : Error(message), key(std::move(key)) {}

  std::string key;
};

/// For CREATE TABLE. Throws an `OptionError`, or an `Error` if the columns do not suit the connector.
void check_table(const TableDefinition& table);

/// A source of `RowBatch`es that have the `wanted` columns, by their index in the table. Rows are inserts without
/// times.
std::shared_ptr<const AnySource> table_source(const TableDefinition& table, std::vector<std::uint32_t> wanted);
/// For a lookup join: appends all rows of a finite source to `out`, here and now. It blocks.
void load_table(const AnySource& source, const OperatorContext& context, RowBatch& out);

struct TableWrite {
  bool overwrite = false;
  /// Whether rows may be other than inserts. A connector that cannot take that throws an `Error`.
  bool updating = false;
};

/// A sink, still without inputs. It takes the columns that are not virtual, in their order and of their types.
Node table_sink(const TableDefinition& table, const TableWrite& write);

enum class ResultFormat : std::uint8_t { table, json, csv };

/// A sink that prints a query's rows on standard output.
Node result_sink(const Fields& fields, bool updating, ResultFormat format, bool is_live);
/// Rows of text, such as those of SHOW and DESCRIBE, as `result_sink` would print them. An empty optional is NULL.
std::string format_result(const std::vector<std::string>& names,
                          const std::vector<std::vector<std::optional<std::string>>>& rows, ResultFormat format);

/// The port for an operator's late rows, which are kept in the job's state folder as JSON Lines.
Port late_rows_port(Fields fields);

}  // namespace flow::sql
