#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace flow {

/// A count of your own, which appears beside flow's metrics. Capture a copy in any function of a job: each subtask
/// counts for itself, from zero in each attempt. Outside a subtask, such as on a thread of yours, `add` does nothing.
///
///     const flow::Counter refunds("refunds");
///     orders.filter([refunds](const Order& order) {
///       if (order.cents < 0) refunds.add();
///       return order.cents >= 0;
///     });
class Counter {
 public:
  explicit Counter(std::string name);
  void add(std::uint64_t count = 1) const;

 private:
  std::shared_ptr<const std::string> name_;
};

/// The same for a value that goes up and down. Each subtask shows the last that it has set.
class Gauge {
 public:
  explicit Gauge(std::string name);
  void set(double value) const;

 private:
  std::shared_ptr<const std::string> name_;
};

}  // namespace flow
