#include "libflow/advice/disorder.hpp"

#include <functional>
#include <numeric>
#include <set>

namespace flow::advice {

std::vector<Duration> delays_to_try(std::span<const Duration> others) {
  using namespace std::chrono;
  std::set<Duration> delays(others.begin(), others.end());
  for (const int count : {0, 1, 2, 5, 10, 20, 50, 100, 200, 300, 500}) delays.insert(milliseconds(count));
  for (const int count : {1, 2, 3, 5, 10, 15, 20, 30}) delays.insert({seconds(count), minutes(count)});
  for (const int count : {1, 2, 3, 6, 12}) delays.insert(hours(count));
  for (const int count : {1, 2, 7, 30, 365}) delays.insert(days(count));
  return {delays.begin(), delays.end()};
}

DelayNeeds& DelayNeeds::operator+=(const DelayNeeds& other) {
  std::ranges::transform(counts_, other.counts_, counts_.begin(), std::plus());
  return *this;
}

std::uint64_t DelayNeeds::beyond(Duration delay) const {
  const auto enough = std::ranges::upper_bound(delays_, delay) - delays_.begin();
  return delay == Duration::max() ? 0 : std::reduce(counts_.begin() + enough, counts_.end());
}

Duration DelayNeeds::least_leaving(std::uint64_t records) const {
  const auto found = std::ranges::find_if(delays_, [&](Duration delay) { return beyond(delay) <= records; });
  return found == delays_.end() ? Duration::max() : *found;
}

Disorder& Disorder::operator+=(const Disorder& other) {
  lags += other.lags;
  behind += other.behind;
  late += other.late;
  advance = std::max(advance, other.advance);
  return *this;
}

}  // namespace flow::advice
