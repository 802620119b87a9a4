#pragma once

#include <chrono>
#include <set>
#include <string>
#include <vector>

#include "libflow/time/disorder_histogram.hpp"
#include "libflow/time/time_zone.hpp"
#include "messages/job_details.hpp"

namespace flow {

/// How long something must last to be more than a hiccup.
inline constexpr Duration patience = std::chrono::seconds(10);

/// A split whose watermark some operator waits for.
struct TimeKeeper {
  VertexId input{};
  /// As a sentence names it.
  std::string name;
  SplitMetrics split;
  Timestamp measured;
};

/// One look at a job: the questions that all diagnoses ask, and what they have found.
class Examination {
 public:
  Examination(const JobDetails& details, const TimeZone& zone) : job(details), zone_(zone) {}

  /// Keeps the first of each ailment at each vertex.
  void add(Finding finding);
  const std::vector<Finding>& findings() const { return findings_; }

  std::vector<VertexId> vertices() const;
  const VertexDetails& operator[](VertexId vertex) const { return job.vertices[index_of(vertex)]; }
  /// Its first subtask's, for the settings that all share. Null unless it reads input or assigns times.
  const InputMetrics* input_of(VertexId vertex) const;
  /// The highest among its subtasks.
  double peak(VertexId vertex, double Rates::* rate) const;
  /// All that it gets records from, by any way.
  std::set<VertexId> upstream_of(VertexId vertex) const;
  /// The sources and timestamp assigners whose watermarks reach it.
  std::set<VertexId> clocks_of(VertexId vertex) const;
  /// Lowest watermark first.
  std::vector<TimeKeeper> keepers_in(const std::set<VertexId>& inputs) const;
  /// Of these together.
  DisorderHistogram disorder_in(const std::set<VertexId>& inputs) const;
  /// The longest among these.
  std::optional<Duration> delay_in(const std::set<VertexId>& inputs) const;
  bool is_endless() const;

  /// In quotes.
  std::string name(VertexId vertex) const;
  /// Without the date, if that is today's.
  std::string time(Timestamp instant) const;

  const JobDetails& job;

 private:
  const TimeZone& zone_;
  std::vector<Finding> findings_;
};

void examine_stalls(Examination& examination);
void examine_lateness(Examination& examination);
void examine_load(Examination& examination);
void examine_recovery(Examination& examination);

}  // namespace flow
