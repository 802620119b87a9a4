#pragma once

#include <memory>
#include <string>
#include <vector>

#include "messages/metrics_messages.hpp"

namespace flow {

/// The values of users' counters and gauges in one subtask.
class UserMetricTable {
 public:
  static constexpr std::size_t most_metrics = 256;

  /// While it lasts, what this thread counts goes to the table. A `map` or a `filter` has no context to find that by.
  class InUse {
   public:
    explicit InUse(UserMetricTable& table);
    InUse(const InUse&) = delete;
    InUse& operator=(const InUse&) = delete;
    ~InUse();

   private:
    UserMetricTable* outer_;
  };

  /// Null unless one is in use on this thread.
  static UserMetricTable* current();

  /// Throws an `Error` if that would be one too many.
  double& value_of(const std::shared_ptr<const std::string>& name, bool is_counter);
  std::vector<UserMetric> read() const;

 private:
  struct Entry {
    std::shared_ptr<const std::string> name;
    bool is_counter = false;
    double value = 0;
  };

  double& find_or_add(const std::shared_ptr<const std::string>& name, bool is_counter);

  std::vector<Entry> entries_;
};

}  // namespace flow
