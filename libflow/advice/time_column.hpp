#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "libflow/advice/examined_input.hpp"

namespace flow::advice {

/// Where the time lies in an input's rows, and how to read just that.
struct TimeColumn {
  /// As the input spells it: one name, or the keys that lead to a nested field. Empty if it has only a `position`.
  std::vector<std::string> path;
  /// In CSV without a header, from 1.
  std::size_t position = 0;
  /// Its text in the first rows.
  std::vector<std::string> samples;

  FileInput format;
  /// That of a `TimeRecord`.
  Schema schema;
};

struct TimeRecord {
  Timestamp time;
  /// Takes the other cells of a row that binds by position.
  std::optional<std::string> ignored;
};

/// `name` is that of a column, a JSON key or a path of keys with dots, or the position of a CSV column.
/// Throws an `Error` that lists the columns of `first_rows` if they have no such one.
TimeColumn find_time_column(const std::string& name, const ExaminedInput& input,
                            std::span<const std::string> first_rows);

}  // namespace flow::advice
