#include "libflow/metrics/user_metric_table.hpp"

#include <utility>

#include <fmt/core.h>

#include "libflow/error.hpp"

namespace flow {
namespace {

thread_local UserMetricTable* table_in_use = nullptr;

}  // namespace

UserMetricTable::InUse::InUse(UserMetricTable& table) : outer_(std::exchange(table_in_use, &table)) {}
UserMetricTable::InUse::~InUse() { table_in_use = outer_; }

UserMetricTable* UserMetricTable::current() { return table_in_use; }

double& UserMetricTable::value_of(const std::shared_ptr<const std::string>& name, bool is_counter) {
  // Copies of a metric share their name, so most calls compare no text.
  for (Entry& entry : entries_) {
    if (entry.name == name) return entry.value;
  }
  return find_or_add(name, is_counter);
}

double& UserMetricTable::find_or_add(const std::shared_ptr<const std::string>& name, bool is_counter) {
  for (Entry& entry : entries_) {
    if (*entry.name == *name && entry.is_counter == is_counter) return entry.value;
  }
  if (entries_.size() == most_metrics) {
    throw Error(
        fmt::format("\"{}\" is one too many: an operator may have {} counters and gauges\n  Do not name them after "
                    "keys or records.",
                    *name, most_metrics));
  }
  return entries_.emplace_back(Entry{name, is_counter}).value;
}

std::vector<UserMetric> UserMetricTable::read() const {
  std::vector<UserMetric> metrics;
  metrics.reserve(entries_.size());
  for (const Entry& entry : entries_) metrics.push_back({*entry.name, entry.is_counter, entry.value});
  return metrics;
}

}  // namespace flow
