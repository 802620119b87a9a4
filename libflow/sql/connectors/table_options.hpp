#pragma once

#include <initializer_list>
#include <optional>
#include <string>

#include "libflow/sql/connectors/table.hpp"

namespace flow::sql {

/// Reads the values in a table's WITH clause. Each method throws an `OptionError` for one that it cannot read, and
/// gives nothing for one that is not there.
class TableOptions {
 public:
  explicit TableOptions(const TableDefinition& table) : table_(table) {}

  std::optional<std::string> text(const std::string& key) const;
  std::string required(const std::string& key) const;
  bool flag(const std::string& key) const;
  std::optional<Int> number(const std::string& key, Int least, Int most = std::numeric_limits<Int>::max()) const;
  /// One of ASCII, perhaps written as `\t`.
  std::optional<char> character(const std::string& key) const;
  /// `10 s` or `1h`. A bare number is in milliseconds.
  std::optional<Duration> duration(const std::string& key) const;
  /// `128MB` or `1 gb`.
  std::optional<Int> bytes(const std::string& key) const;
  /// In any letter case. The first is the default.
  std::string choice(const std::string& key, const std::vector<std::string>& choices) const;

  [[noreturn]] void refuse(const std::string& key, const std::string& problem) const;

 private:
  const TableDefinition& table_;
};

}  // namespace flow::sql
