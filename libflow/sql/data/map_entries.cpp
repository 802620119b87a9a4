#include "libflow/sql/data/map_entries.hpp"

#include <map>
#include <vector>

#include "libflow/sql/data/row_encoding.hpp"

namespace flow::sql {

std::string without_repeated_keys(Text entries) {
  std::vector<Text> kept;
  std::map<Text, std::size_t> places;
  for (RowReader parts(entries); !parts.at_end();) {
    const Text key = parts.skip();
    const auto [place, is_new] = places.try_emplace(key, kept.size());
    if (is_new) kept.emplace_back();
    kept[place->second] = {key.begin(), parts.skip().end()};
  }
  std::string map;
  for (const Text entry : kept) map += entry;
  return map;
}

}  // namespace flow::sql
