#include "libflow/simulation/stand_ins.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "libflow/plan/compile.hpp"
#include "libflow/simulation/mount.hpp"

namespace flow {
namespace {

void require_simulable(const Node& node) {
  if (node.kind == "ask" || node.kind == "from-actor") {
    throw Error(
        fmt::format("\"{}\" cannot be simulated, since it depends on an actor outside the job\n"
                    "  Build the job with a function or a replayable source in its place.",
                    *node.name));
  }
  if (node.source && !node.source->traits().finite) {
    throw Error(fmt::format(
        "\"{}\" cannot be simulated, since it never ends\n  Give the job a finite sample of its input.", *node.name));
  }
}

void append_lines(FileSystem& files, const FileInfo& file, std::vector<std::string>& lines) {
  std::string text(file.size, '\0');
  files.open(file.path)->read_at(0, text);
  if (text.ends_with('\n')) text.pop_back();
  for (const auto line : std::views::split(text, '\n')) lines.emplace_back(line.begin(), line.end());
}

}  // namespace

Job with_stand_ins(const Job& job) {
  const auto named = compile(job, {.parallelism = 1}, {});
  std::ranges::for_each(named->nodes, require_simulable);
  Plan plan;
  for (Node node : job.plan().nodes()) {
    if (node.sink) {
      Node stand_in = node.stand_in(fmt::format("{}output/{}", simulated_root, plan.nodes().size()));
      node.make_operator = std::move(stand_in.make_operator);
      node.sink = std::move(stand_in.sink);
    }
    plan.add(std::move(node));
  }
  return Job(job.name(), {}, std::move(plan));
}

std::shared_ptr<const Program> compile_for_simulation(const Job& job, Options options) {
  options.state_dir = fmt::format("{}state", simulated_root);
  if (!options.from_savepoint.empty()) throw Error("a simulation starts from nothing, and not from a savepoint");
  options.fresh = false;
  auto program = std::make_shared<Program>(*compile(job, options, "simulated"));
  program->graph.program = fmt::format("at parallelism {}", options.parallelism);
  return program;
}

std::vector<std::string> substitutions(const Job& job) {
  std::vector<std::string> notes;
  const auto named = compile(job, {.parallelism = 1}, {});
  for (const Node& node : named->nodes) {
    if (!node.sink || node.sink->name == "write") continue;
    notes.push_back(fmt::format("\"{}\" is replaced by a file sink, so the sink itself is not tested", *node.name));
  }
  return notes;
}

CommittedOutput read_committed_output(const Program& program, FileSystem& files) {
  CommittedOutput output;
  for (const Node& node : program.nodes) {
    if (!node.sink) continue;
    std::vector<std::string>& rows = output[*node.name];
    if (!files.find(node.sink->destination)) continue;
    for (const FileInfo& file : files.list(node.sink->destination)) {
      if (file.path[file.path.rfind('/') + 1] != '.') append_lines(files, file, rows);
    }
    std::ranges::sort(rows);
  }
  return output;
}

}  // namespace flow
