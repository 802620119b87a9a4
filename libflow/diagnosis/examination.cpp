#include "libflow/diagnosis/examination.hpp"

#include <algorithm>
#include <ranges>

#include "libflow/formats/values/printable.hpp"
#include "libflow/report/time_words.hpp"

namespace flow {
namespace {

/// The vertex and those upstream of it, as far as the first on each way at which `stops_at` holds.
std::set<VertexId> walk_upstream(const JobGraph& graph, VertexId vertex, const auto& stops_at) {
  std::set<VertexId> reached = {vertex};
  // Edges are in the order of their receivers, and point to later vertices.
  for (const JobEdge& edge : std::views::reverse(graph.edges)) {
    if (reached.contains(edge.to) && !stops_at(edge.to)) reached.insert(edge.from);
  }
  return reached;
}

void for_each_reader(const Examination& examination, const std::set<VertexId>& inputs, const auto& visit) {
  for (const VertexId input : inputs) {
    for (const SubtaskDetails& subtask : examination[input].subtasks) {
      if (subtask.metrics.input) visit(input, subtask, *subtask.metrics.input);
    }
  }
}

}  // namespace

void Examination::add(Finding finding) {
  // It goes to terminals and logs, and may quote a key or a file's name.
  finding.cause = printable(finding.cause);
  const auto is_like_it = [&](const Finding& found) {
    return found.ailment == finding.ailment && found.vertex == finding.vertex;
  };
  if (std::ranges::none_of(findings_, is_like_it)) findings_.push_back(std::move(finding));
}

std::vector<VertexId> Examination::vertices() const {
  std::vector<VertexId> all(job.vertices.size());
  for (std::uint32_t index = 0; index < all.size(); ++index) all[index] = VertexId{index};
  return all;
}

const InputMetrics* Examination::input_of(VertexId vertex) const {
  const std::vector<SubtaskDetails>& subtasks = (*this)[vertex].subtasks;
  return subtasks.empty() || !subtasks.front().metrics.input ? nullptr : &*subtasks.front().metrics.input;
}

double Examination::peak(VertexId vertex, double Rates::* rate) const {
  double highest = 0;
  for (const SubtaskDetails& subtask : (*this)[vertex].subtasks) highest = std::max(highest, subtask.rates.*rate);
  return highest;
}

std::set<VertexId> Examination::upstream_of(VertexId vertex) const {
  std::set<VertexId> reached = walk_upstream(job.graph, vertex, [](VertexId) { return false; });
  reached.erase(vertex);
  return reached;
}

std::set<VertexId> Examination::clocks_of(VertexId vertex) const {
  std::set<VertexId> reached =
      walk_upstream(job.graph, vertex, [this](VertexId at) { return input_of(at) != nullptr; });
  std::erase_if(reached, [this](VertexId at) { return input_of(at) == nullptr || !input_of(at)->has_watermarks; });
  return reached;
}

std::vector<TimeKeeper> Examination::keepers_in(const std::set<VertexId>& inputs) const {
  std::vector<TimeKeeper> keepers;
  for_each_reader(*this, inputs, [&](VertexId input, const SubtaskDetails& subtask, const InputMetrics& measured) {
    if (subtask.metrics.watermark == Timestamp::max()) return;
    for (const SplitMetrics& split : measured.splits) {
      const bool is_numbered = split.name.starts_with("split ") || split.name.starts_with("subtask ");
      keepers.push_back({input, is_numbered ? split.name + " of " + name(input) : split.name, split, subtask.heard});
    }
  });
  for (const VertexId input : inputs) {
    if (const auto& whole = (*this)[input].between_splits) keepers.push_back({input, name(input), *whole, job.now});
  }
  std::ranges::sort(keepers, {}, [](const TimeKeeper& keeper) { return keeper.split.watermark; });
  return keepers;
}

DisorderHistogram Examination::disorder_in(const std::set<VertexId>& inputs) const {
  DisorderHistogram disorder;
  for_each_reader(*this, inputs, [&](VertexId, const SubtaskDetails&, const InputMetrics& measured) {
    for (const DisorderBucket& bucket : measured.disorder) disorder.add(bucket.up_to, bucket.records);
  });
  return disorder;
}

std::optional<Duration> Examination::delay_in(const std::set<VertexId>& inputs) const {
  std::optional<Duration> delay;
  for_each_reader(*this, inputs, [&](VertexId, const SubtaskDetails&, const InputMetrics& measured) {
    delay = std::max(delay, measured.delay);
  });
  return delay;
}

bool Examination::is_endless() const {
  return std::ranges::any_of(vertices(),
                             [this](VertexId at) { return input_of(at) != nullptr && input_of(at)->endless; });
}

std::string Examination::name(VertexId vertex) const { return '"' + job.graph[vertex].name + '"'; }

std::string Examination::time(Timestamp instant) const { return to_string_near(job.now, instant, zone_); }

}  // namespace flow
