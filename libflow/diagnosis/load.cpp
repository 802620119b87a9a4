// Why a job is slow. One that reads as fast as it can always has a slowest operator, so that is a warning only if the
// job is not gaining on an endless input.

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "libflow/diagnosis/examination.hpp"
#include "libflow/report/time_words.hpp"

namespace flow {
namespace {

constexpr double mostly = 0.5;
constexpr double saturated = 0.8;
constexpr Duration longest_call = std::chrono::seconds(30);
constexpr std::uint32_t fewest_keys_sampled = 100;

bool is_gaining(const JobDetails& job) {
  const auto earlier = std::ranges::find_if(
      job.history, [&](const Moment& moment) { return moment.time >= job.now - patience && moment.lag; });
  if (earlier == job.history.end() || !job.history.back().lag) return false;
  return *job.history.back().lag < *earlier->lag - patience / 10;
}

Severity severity_of_overload(const Examination& examination) {
  return examination.is_endless() && !is_gaining(examination.job) ? Severity::warning : Severity::note;
}

/// Follows the backpressure downstream, to the operator that does not just pass it on.
VertexId slowest_after(const Examination& examination, VertexId sender) {
  const auto occupied = [&](VertexId vertex) {
    return examination.peak(vertex, &Rates::busy) + examination.peak(vertex, &Rates::backpressured);
  };
  std::optional<VertexId> next;
  for (const JobEdge& edge : examination.job.graph.edges) {
    if (edge.from == sender && (!next || occupied(edge.to) > occupied(*next))) next = edge.to;
  }
  if (!next) return sender;
  const bool passes_it_on = examination.peak(*next, &Rates::backpressured) > examination.peak(*next, &Rates::busy);
  return passes_it_on ? slowest_after(examination, *next) : *next;
}

const Rates& busiest_of(const VertexDetails& vertex) {
  return std::ranges::max_element(vertex.subtasks, {}, [](const SubtaskDetails& each) { return each.rates.busy; })
      ->rates;
}

void examine_backpressure(Examination& examination, VertexId source) {
  const double held_back = examination.peak(source, &Rates::backpressured);
  if (held_back < mostly) return;
  const VertexId slowest = slowest_after(examination, source);
  const Rates& rates = busiest_of(examination[slowest]);
  if (rates.span < patience / 2 || rates.busy < mostly / 2) return;
  examination.add(
      {Ailment::backpressure, severity_of_overload(examination), slowest,
       fmt::format("{} causes backpressure: it is busy {:.0f}% of the time at {:.0f} records/s a subtask, "
                   "and holds {} back {:.0f}% of the time",
                   examination.name(slowest), 100 * rates.busy, rates.in, examination.name(source), 100 * held_back),
       "To go faster, raise its parallelism, or have it do less for each record."});
}

void examine_stuck_subtasks(Examination& examination, VertexId vertex) {
  for (const SubtaskDetails& subtask : examination[vertex].subtasks) {
    const Duration unheard = examination.job.now - subtask.heard;
    if (subtask.state != ExecutionState::running || unheard < longest_call) continue;
    examination.add(
        {Ailment::stuck, Severity::warning, vertex,
         fmt::format("{} is stuck: it has been in one call for {}", examination.name(vertex), roughly(unheard)),
         "Look for an endless loop in its function, or for a file, pipe or server that does not answer."});
  }
}

struct Tally {
  std::uint32_t sampled = 0;
  /// Records a second.
  double all = 0;
  std::map<std::string, double> by_key;
};

std::map<VertexId, Tally> tally_keys(const JobDetails& job) {
  std::map<VertexId, Tally> tallies;
  for (const VertexDetails& sender : job.vertices) {
    for (const SubtaskDetails& subtask : sender.subtasks) {
      for (const KeyShare& share : subtask.metrics.top_keys) {
        Tally& tally = tallies[share.receiver];
        tally.sampled += share.sampled;
        tally.all += subtask.rates.out;
        tally.by_key[share.key] += subtask.rates.out * share.count / share.sampled;
      }
    }
  }
  return tallies;
}

void examine_keys(Examination& examination, VertexId receiver, const Tally& tally) {
  const auto top = std::ranges::max_element(tally.by_key, {}, [](const auto& entry) { return entry.second; });
  if (top == tally.by_key.end() || tally.all == 0 || tally.sampled < fewest_keys_sampled) return;
  const double share = top->second / tally.all;
  const std::uint32_t parallelism = examination.job.graph[receiver].parallelism;
  // By itself, it must be well over one subtask's fair share.
  if (share < std::max(0.2, 1.2 / parallelism)) return;
  const bool hurts = examination.peak(receiver, &Rates::busy) >= saturated;
  examination.add(
      {Ailment::hot_key, hurts ? severity_of_overload(examination) : Severity::note, receiver,
       fmt::format("{} has a hot key: \"{}\" is on {:.0f}% of its records, and they all go to one of its {} "
                   "subtasks",
                   examination.name(receiver), top->first, 100 * share, parallelism),
       "No parallelism can split a key. Filter it out, or key by a second field too and merge afterwards."});
}

}  // namespace

void examine_load(Examination& examination) {
  for (const VertexId vertex : examination.vertices()) examine_stuck_subtasks(examination, vertex);
  for (const VertexId vertex : examination.vertices()) {
    if (examination.job.graph[vertex].kind == VertexKind::source) examine_backpressure(examination, vertex);
  }
  for (const auto& [receiver, tally] : tally_keys(examination.job)) examine_keys(examination, receiver, tally);
}

}  // namespace flow
