#pragma once

#include <map>
#include <string>
#include <vector>

#include "libflow/sql/data/row_encoding.hpp"

namespace flow::sql {

/// Makes a MAP of encoded keys and values, which must outlive it. A key keeps its first place and its last value.
class MapBuilder {
 public:
  void add(Text key, Text value) {
    const auto [place, is_new] = places_.try_emplace(key, entries_.size());
    if (is_new) entries_.emplace_back();
    entries_[place->second] = {key, value};
  }

  void add_all(Text map) {
    for (RowReader parts(map); !parts.at_end();) {
      const Text key = parts.skip();
      add(key, parts.skip());
    }
  }

  std::string encoded() const {
    std::string map;
    for (const auto& [key, value] : entries_) map.append(key).append(value);
    return map;
  }

 private:
  std::vector<std::pair<Text, Text>> entries_;
  std::map<Text, std::size_t> places_;
};

}  // namespace flow::sql
