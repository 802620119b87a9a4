#pragma once

#include <cstdint>
#include <string>

#include <boost/describe/class.hpp>

namespace flow {

/// A row that could not be read.
struct BadRecord {
  std::string file;
  /// Where the row starts, from 1.
  std::uint64_t line = 0;
  /// Empty if the fault is not in one column.
  std::string column;
  std::string cause;
  /// The row's exact bytes, without its line end.
  std::string raw;

  friend bool operator==(const BadRecord&, const BadRecord&) = default;
};
BOOST_DESCRIBE_STRUCT(BadRecord, (), (file, line, column, cause, raw))

/// `orders/2024-05.csv:1042: column "Quantity": "12 pcs" is not an integer`
std::string to_string(const BadRecord& record);

}  // namespace flow
