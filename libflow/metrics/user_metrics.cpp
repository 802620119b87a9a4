#include "libflow/metrics/user_metrics.hpp"

#include <utility>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/metrics/user_metric_table.hpp"

namespace flow {
namespace {

constexpr std::size_t longest_name = 200;

std::shared_ptr<const std::string> checked(std::string name) {
  if (name.empty() || name.size() > longest_name)
    throw Error(fmt::format("a counter or a gauge needs a name of 1 to {} bytes, not {}", longest_name, name.size()));
  return std::make_shared<const std::string>(std::move(name));
}

}  // namespace

Counter::Counter(std::string name) : name_(checked(std::move(name))) {}

void Counter::add(std::uint64_t count) const {
  if (UserMetricTable* table = UserMetricTable::current()) table->value_of(name_, true) += static_cast<double>(count);
}

Gauge::Gauge(std::string name) : name_(checked(std::move(name))) {}

void Gauge::set(double value) const {
  if (UserMetricTable* table = UserMetricTable::current()) table->value_of(name_, false) = value;
}

}  // namespace flow
