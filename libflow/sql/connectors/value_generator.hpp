#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libflow/sql/connectors/table_options.hpp"

namespace flow::sql {

/// Makes up one column of a `datagen` table. But for times, a value depends on its row's number alone, so a job that
/// resumes reads the same rows again.
class ValueGenerator {
 public:
  /// `prefix` starts its options: `fields.price`.
  ValueGenerator(const std::string& prefix, Type type, const TableOptions& options);

  static void add_options(const std::string& prefix, const Type& type, std::vector<std::string>& keys);

  /// Of a sequence.
  std::optional<std::uint64_t> count() const { return count_; }
  /// Adds the values of the rows from `first` up to `end`.
  void append(std::uint64_t first, std::uint64_t end, Timestamp now, const TimeZone& zone, Column& column) const;

 private:
  struct Moments {
    Int instant;
    Int local;
  };

  /// Text is built in `text`.
  ValueView make(std::uint64_t row, Moments now, std::string& text) const;
  ValueView in_sequence(Int number, std::string& text) const;
  ValueView make_time(std::uint64_t bits, Moments now) const;
  ValueView make_text(std::uint64_t bits, Moments now, std::string& text) const;
  void read_bounds(const std::string& prefix, const TableOptions& options);

  Type type_;
  std::uint64_t seed_;
  double null_rate_ = 0;
  std::optional<std::uint64_t> count_;
  /// The bounds of exact numbers, and the start of a sequence.
  Int128 least_ = 0;
  Int128 most_ = 0;
  double least_floating_ = 0;
  double most_floating_ = 0;
  Int length_ = 0;
  bool varies_in_length_ = false;
  Int most_past_ = 0;
  std::vector<ValueGenerator> parts_;
};

}  // namespace flow::sql
