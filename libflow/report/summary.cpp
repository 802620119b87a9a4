#include "libflow/report/summary.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "libflow/diagnosis/lateness.hpp"
#include "libflow/plan/program.hpp"
#include "libflow/report/time_words.hpp"

namespace flow {
namespace {

/// Records count as late or rejected for as long as they are not mixed with results.
std::vector<OutputRole> roles_of(const Program& program) {
  std::vector<OutputRole> roles;
  for (const Node& node : program.nodes) {
    std::optional<OutputRole> common;
    for (const Connection& input : node.inputs) {
      OutputRole role = program.nodes[index_of(input.from)].ports[input.port].role;
      if (role == OutputRole::results) role = roles[index_of(input.from)];
      common = common.value_or(role) == role ? role : OutputRole::results;
    }
    roles.push_back(common.value_or(OutputRole::results));
  }
  return roles;
}

std::string grouped(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string rate(const Summary& summary) {
  const double per_second = static_cast<double>(summary.read - std::min(summary.read, summary.read_earlier)) /
                            std::max(summary.elapsed.count(), 1e-6);
  if (per_second >= 1e6) return fmt::format("{:.1f}M records/s", per_second / 1e6);
  return grouped(static_cast<std::uint64_t>(per_second)) + " records/s";
}

std::string_view outcome(JobStatus status) {
  switch (status) {
    case JobStatus::finished: return "finished in";
    case JobStatus::stopped: return "was stopped after";
    case JobStatus::canceled: return "was canceled after";
    case JobStatus::failed: return "failed after";
    default: return "has run for";
  }
}

std::string destinations(const Summary& summary, OutputRole role) {
  const auto is_used = [role](const Summary::Output& output) { return output.role == role && output.records > 0; };
  const auto used = summary.outputs | std::views::filter(is_used) | std::ranges::to<std::vector>();
  std::string text;
  for (const Summary::Output& output : used) {
    text += text.empty() ? "  to " : ", ";
    text += output.destination;
    if (used.size() > 1) text += fmt::format(" ({})", grouped(output.records));
  }
  return text;
}

}  // namespace

Summary summarize(const Program& program, const std::vector<Counters>& counters) {
  Summary summary;
  summary.job = program.graph.name;
  const std::vector<OutputRole> roles = roles_of(program);
  for (std::size_t index = 0; index < counters.size(); ++index) {
    const Node& node = program.nodes[index];
    summary.late += counters[index].late;
    summary.rejected += counters[index].rejected;
    summary.outliers += counters[index].outliers;
    if (const std::optional<Wait>& wait = counters[index].wait) {
      summary.waiting.push_back({*node.name, *wait, describe(*node.name, *wait, program.options.time_zone)});
    }
    if (node.source) summary.read += counters[index].records_in;
    if (!node.sink) continue;
    if (roles[index] == OutputRole::results) summary.written += counters[index].records_in;
    const std::string& destination = node.sink->destination.empty() ? *node.name : node.sink->destination;
    summary.outputs.push_back({roles[index], destination, counters[index].records_in});
  }
  return summary;
}

std::vector<std::string> lateness_warnings(const Program& program, const std::vector<Counters>& counters) {
  std::vector<std::string> warnings;
  for (std::uint32_t index = 0; index < counters.size(); ++index) {
    if (const auto finding = late_records(program.graph, VertexId{index}, counters[index], program.finite))
      warnings.push_back(to_string(*finding));
  }
  return warnings;
}

std::string to_string(const Summary& summary) {
  std::string text = fmt::format("{} {} {:.2f} s ({})\n", summary.job, outcome(summary.status), summary.elapsed.count(),
                                 rate(summary));
  const std::size_t width = grouped(std::max({summary.read, summary.written, summary.late})).size();
  const auto add = [&](std::string_view label, std::uint64_t count, const std::string& note) {
    text += fmt::format("  {:<8} {:>{}}{}\n", label, grouped(count), width, note);
  };
  add("read", summary.read, "");
  add("written", summary.written, destinations(summary, OutputRole::results));
  add("late", summary.late, destinations(summary, OutputRole::late));
  add("rejected", summary.rejected, destinations(summary, OutputRole::rejected));
  if (summary.outliers > 0) add("ahead", summary.outliers, "  too far to move the watermark");
  if (summary.status != JobStatus::failed) {
    for (const Summary::Waiting& waiting : summary.waiting) text += "  " + waiting.text + "\n";
  }
  return text;
}

std::string progress_line(const Summary& summary) {
  std::string line = fmt::format("{:.0f} s: {} read, {} written, {} late", summary.elapsed.count(),
                                 grouped(summary.read), grouped(summary.written), grouped(summary.late));
  if (summary.rejected > 0) line += fmt::format(", {} rejected", grouped(summary.rejected));
  line += " (" + rate(summary) + ")";
  return summary.waiting.empty() ? line : line + "; " + summary.waiting.front().text;
}

}  // namespace flow
