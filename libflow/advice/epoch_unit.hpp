#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace flow::advice {

struct EpochUnit {
  /// As `FileInput::time_format` has it.
  std::string_view format;
  std::string_view name;
  std::int64_t per_second;
};

/// What a column's first values say of its unit.
struct EpochNumbers {
  /// Null unless the values are numbers.
  const EpochUnit* unit = nullptr;
  bool have_fractions = false;
  /// For the user, unless the unit was stated.
  std::string remark = {};
};

/// Takes the unit that `time_format` states, or else the one in which the numbers are times of these decades, or else
/// milliseconds. Throws an `Error` if they are such times in different units.
EpochNumbers judge_numbers(std::span<const std::string> values, const std::string& time_format);

}  // namespace flow::advice
