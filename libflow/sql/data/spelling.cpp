#include "libflow/sql/data/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace flow::sql {
namespace {

/// The letters to insert, drop or replace.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::ranges::iota(costs, 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t i = 1; i < costs.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = costs[i];
      costs[i] = std::min({replaced, costs[i] + 1, costs[i - 1] + 1});
    }
  }
  return costs.back();
}

}  // namespace

std::string in_capitals(std::string_view word) {
  std::string capitals(word);
  for (char& letter : capitals) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return capitals;
}

std::string did_you_mean(std::string_view word, std::span<const std::string> known) {
  constexpr std::size_t longest_word = 100;
  if (word.size() > longest_word) return {};
  const std::string wanted = in_capitals(word);
  const std::string* nearest = nullptr;
  std::size_t least = std::max<std::size_t>(word.size() / 3, 2) + 1;
  for (const std::string& each : known) {
    const std::size_t distance = edit_distance(wanted, in_capitals(each.substr(0, 2 * longest_word)));
    if (distance < least && distance < word.size()) {
      least = distance;
      nearest = &each;
    }
  }
  return nearest == nullptr ? "" : "\n  Did you mean '" + *nearest + "'?";
}

}  // namespace flow::sql
