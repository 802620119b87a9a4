#pragma once

#include <string>

#include "libflow/sql/data/value_printer.hpp"

namespace flow::sql {

/// How files spell what CSV and JSON have no form of their own for.
struct FileSpelling {
  /// `1E+2` for 100.00, as Java writes a decimal without its last zeros.
  bool scientific_decimals = false;
  /// A `T` between the date and the time.
  bool iso_timestamps = false;
  bool omits_null_fields = false;
  /// What a map's NULL key becomes. Without this it is dropped, or an error.
  std::optional<std::string> null_key = {};
  bool drops_null_keys = false;
};

/// Spells values as Flink's `json` format does. For one thread at a time.
class JsonPrinter {
 public:
  explicit JsonPrinter(FileSpelling spelling = {}) : spelling_(std::move(spelling)) {}

  void append(const ValueView& value, const Type& type, std::string& out);
  /// A value that is neither NULL nor nested, without quotes, as CSV has it too.
  void append_plain(const ValueView& value, const Type& type, std::string& out);
  /// Adds a member, and a comma, to an object. `key` is in quotes and ends in a colon.
  void append_member(Text key, const ValueView& value, const Type& type, std::string& out);
  static std::string key_for(Text name);

 private:
  void append_nested(Text value, const Type& type, std::string& out);
  void append_entry(const ValueView& key, const ValueView& value, const Type& map, std::string& out);

  FileSpelling spelling_;
  ValuePrinter values_;
};

}  // namespace flow::sql
