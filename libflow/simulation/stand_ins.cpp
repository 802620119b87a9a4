#include "libflow/simulation/stand_ins.hpp"

#include <algorithm>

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
  if (node.source && !node.source->traits().simulable) {
    throw Error(fmt::format(
        "\"{}\" cannot be simulated, since it comes from outside the job\n  Read a sample from a file.", *node.name));
  }
  if (node.source && !node.source->traits().finite) {
    throw Error(fmt::format(
        "\"{}\" cannot be simulated, since it never ends\n  Give the job a finite sample of its input.", *node.name));
  }
}

std::string output_folder(std::size_t node) { return fmt::format("{}output/{}", simulated_root, node); }

}  // namespace

Job with_stand_ins(const Job& job) {
  const auto named = compile(job, {.parallelism = 1}, {});
  std::ranges::for_each(named->nodes, require_simulable);
  Plan plan;
  for (Node node : job.plan().nodes()) {
    if (node.sink) {
      Node stand_in = node.stand_in(output_folder(plan.nodes().size()));
      node.make_operator = std::move(stand_in.make_operator);
      node.sink = std::move(stand_in.sink);
      node.committed_rows = std::move(stand_in.committed_rows);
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

void renew_models(std::vector<std::shared_ptr<const Program>>& programs) {
  for (std::size_t index = 0; index < programs.front()->nodes.size(); ++index) {
    if (!programs.front()->nodes[index].committed_rows) continue;
    const Node model = programs.front()->nodes[index].stand_in(output_folder(index));
    for (auto& program : programs) {
      auto renewed = std::make_shared<Program>(*program);
      renewed->nodes[index].make_operator = model.make_operator;
      renewed->nodes[index].committed_rows = model.committed_rows;
      program = std::move(renewed);
    }
  }
}

std::vector<std::string> substitutions(const Job& job) {
  std::vector<std::string> notes;
  const auto named = compile(job, {.parallelism = 1}, {});
  for (const Node& node : named->nodes) {
    if (!node.sink || node.sink->name == "write" || node.stand_in({}).committed_rows) continue;
    notes.push_back(fmt::format("\"{}\" is replaced by a file sink, so the sink itself is not tested{}", *node.name,
                                node.sink->life == OutputLife::durable ? ". To test it, override Sink::model()" : ""));
  }
  return notes;
}

CommittedOutput read_committed_output(const Program& program, FileSystem& files) {
  CommittedOutput output;
  for (const Node& node : program.nodes) {
    if (!node.sink) continue;
    std::vector<std::string>& rows = output[*node.name];
    rows = node.committed_rows ? node.committed_rows(files) : lines_in(node.sink->destination)(files);
    std::ranges::sort(rows);
  }
  return output;
}

}  // namespace flow
