#pragma once

#include <string>
#include <vector>

namespace flow::sql {

/// Rows within borders, for a terminal. Nothing is cut short: a column widens when a longer value comes.
class TextTable {
 public:
  using Row = std::vector<std::string>;

  /// `right` says for each column whether it is aligned to the right.
  TextTable(Row names, std::vector<bool> right);

  void add(Row row);
  std::size_t waiting() const { return rows_.size(); }
  /// Appends the rows that are waiting, after the header if they are the first.
  void draw(std::string& out);
  void close(std::string& out);

 private:
  void draw_border(std::string& out) const;
  void draw_row(const Row& row, std::string& out) const;

  std::vector<bool> right_;
  std::vector<std::size_t> widths_;
  /// The header comes first.
  std::vector<Row> rows_;
  bool started_ = false;
};

}  // namespace flow::sql
