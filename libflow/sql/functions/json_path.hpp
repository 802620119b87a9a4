#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libflow/sql/data/json_splitter.hpp"

namespace flow::sql {

/// Such as `lax $.items[0]['unit price']`, where `*` stands for all members or elements.
class JsonPath {
 public:
  /// Throws an `Error` for a path that it does not support.
  explicit JsonPath(Text path);

  bool is_lax() const { return lax_; }
  /// Absent if nothing is there or the text is not JSON, and an array if the path has a `*`. It lasts until the next
  /// call.
  RawValue find(Text json);

 private:
  struct Step {
    /// With neither, it takes every part.
    std::optional<std::string> name = {};
    std::optional<Int> index = {};
    JsonSplitter splitter = {};
  };

  static Step take_step(Text& rest, Text path);
  void descend(const RawValue& value, std::size_t depth);

  bool lax_ = false;
  bool finds_many_ = false;
  std::vector<Step> steps_;
  JsonSplitter root_;
  RawValue found_;
  std::string all_found_;
};

}  // namespace flow::sql
