#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libflow/sql/data/calendar.hpp"

namespace flow::sql {

/// A pattern in the letters of Java's `DateTimeFormatter`, such as `yyyy-MM-dd HH:mm`, with English names.
class TimePattern {
 public:
  struct Reading {
    Moment local;
    /// In milliseconds, if the text has one.
    std::optional<Int> offset;
    bool took_all_text = true;
  };

  /// Throws an `Error` for a letter that is not supported.
  explicit TimePattern(Text pattern);

  /// `offset` is how many milliseconds `local` is ahead of UTC.
  void print(Moment local, Int offset, std::string& out) const;
  /// Empty if the text does not start with such a time.
  std::optional<Reading> parse(Text text) const;

 private:
  struct Piece {
    /// 0 for text that stands for itself.
    char letter = 0;
    std::size_t count = 0;
    std::string text = {};
  };
  struct Fields;

  static bool take(const Piece& piece, bool next_is_number, Text& text, Fields& fields);

  std::vector<Piece> pieces_;
};

}  // namespace flow::sql
