#pragma once

#include <string>
#include <vector>

#include "libflow/formats/csv/row_scanner.hpp"
#include "libflow/sql/connectors/row_format.hpp"

namespace flow::sql {

/// Writes rows as Flink's formats do, a line for each. For one thread at a time.
class LineEncoder {
 public:
  /// Writes those of a batch's `fields` that are `stored`, or all.
  LineEncoder(const Fields& fields, RowFormat format, const Fields* stored = nullptr);
  /// Writes the batch's columns at `places`, which have these `fields`.
  LineEncoder(const Fields& fields, RowFormat format, std::span<const std::size_t> places);

  /// With `shows_change`, JSON starts with the member `op`.
  void append(const RowBatch& rows, std::uint32_t row, std::string& out, bool shows_change = false);

 private:
  struct Member {
    std::size_t column;
    Type type;
    std::string key;
  };

  void append_cell(const ValueView& value, const Type& type, std::string& out);
  void append_plain(const ValueView& value, const Type& type, std::string& out);
  void append_escaped(Text text, std::string& out) const;
  bool needs_quotes(Text text) const;

  RowFormat format_;
  formats::CsvDialect dialect_;
  JsonPrinter values_;
  std::vector<Member> members_;
  std::string cell_;
};

}  // namespace flow::sql
