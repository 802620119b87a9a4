#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "libflow/metrics/time_sheet.hpp"
#include "libflow/metrics/user_metric_table.hpp"

namespace flow {

/// What a task measures beside its counters. Its operator and its gates add the rest.
struct TaskMeter {
  TimeSheet time;
  std::uint64_t state_bytes = 0;
  UserMetricTable user_metrics = {};
  std::vector<Finding> findings = {};

  /// Keeps the first of each kind, since all splits may find the same.
  void keep(Finding finding) {
    if (!std::ranges::contains(findings, finding.ailment, &Finding::ailment)) findings.push_back(std::move(finding));
  }

  TaskMetrics read(TimeSheet::Time now) const {
    return {.age = time.age(now),
            .busy = time.spent(TimeSheet::Activity::busy, now),
            .backpressured = time.spent(TimeSheet::Activity::backpressured, now),
            .state_bytes = state_bytes,
            .user_metrics = user_metrics.read(),
            .findings = findings};
  }
};

}  // namespace flow
