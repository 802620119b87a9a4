#include "libflow/plan/compile.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "libflow/formats/file_listing.hpp"
#include "libflow/plan/state_path.hpp"

namespace flow {
namespace {

VertexId vertex_at(std::size_t index) { return static_cast<VertexId>(index); }

/// The stem, or else the first of `stem-2`, `stem-3` and so on that is not taken. It is taken from then on.
std::string take_name(std::set<std::string>& taken, const std::string& stem) {
  std::string name = stem;
  for (int number = 2; !taken.insert(name).second; ++number) name = fmt::format("{}-{}", stem, number);
  return name;
}

/// A default name counts only operators of its own kind, so it survives the insertion of others.
void name_the_unnamed(Plan& plan) {
  std::set<std::string> taken;
  for (const Node& node : plan.nodes()) taken.insert(node.name.value_or(""));
  for (std::size_t index = 0; index < plan.nodes().size(); ++index) {
    const Node& node = plan.nodes()[index];
    if (!node.name) plan.set_name(vertex_at(index), take_name(taken, node.kind));
  }
}

using PortSet = std::set<std::pair<VertexId, std::uint32_t>>;

PortSet ports_read(const Plan& plan) {
  PortSet read;
  for (const Node& node : plan.nodes()) {
    for (const Connection& input : node.inputs) read.emplace(input.from, input.port);
  }
  return read;
}

void check_that_streams_end_in_sinks(const Plan& plan) {
  if (plan.nodes().empty()) throw Error("the job is empty\n  Start with job.read(...).");
  const PortSet read = ports_read(plan);
  for (std::size_t index = 0; index < plan.nodes().size(); ++index) {
    const Node& node = plan.nodes()[index];
    const auto port = read.lower_bound({vertex_at(index), 0});
    if (!node.sink && (port == read.end() || port->first != vertex_at(index))) {
      throw Error(
          fmt::format("the output of \"{}\" goes nowhere\n  End the stream with write(...), if need be to "
                      "flow::discard().",
                      *node.name));
    }
  }
}

/// Returns whether all sources end.
bool check_live_inputs(const Plan& plan, const Options& options) {
  std::vector<const Node*> live_source_of;
  for (const Node& node : plan.nodes()) {
    const Node* live = node.source && !node.source->traits().finite ? &node : nullptr;
    for (const Connection& input : node.inputs) live = live != nullptr ? live : live_source_of[index_of(input.from)];
    live_source_of.push_back(live);
    if (live != nullptr && options.batch) {
      throw Error(fmt::format("--batch needs an input that ends, and \"{}\" does not", *live->name));
    }
    if (live != nullptr && node.needs_finite_input) {
      throw Error(
          fmt::format("\"{}\" never ends, so the job must say how far out of order its records come\n"
                      "  Add .out_of_order(...) or .in_order() to flow::event_time(...).",
                      *live->name));
    }
  }
  return std::ranges::count(live_source_of, nullptr) == std::ssize(live_source_of);
}

void keep_unread_records(Plan& plan, const Options& options, const std::filesystem::path& state_folder,
                         const std::string& run) {
  const PortSet read = ports_read(plan);
  // Different names can give one file name, such as any two of one length that are not in Latin letters.
  std::set<std::string> folders;
  for (std::size_t index = 0, count = plan.nodes().size(); index < count; ++index) {
    for (std::uint32_t number = 0; number < plan.nodes()[index].ports.size(); ++number) {
      const Port port = plan.nodes()[index].ports[number];
      const bool late = port.role == OutputRole::late;
      if (port.keep == nullptr || read.contains({vertex_at(index), number})) continue;
      if (!late && options.on_bad_record == OnBadRecord::stop) continue;
      const auto folder = state_folder / (late ? "late" : "rejected") / run / as_file_name(*plan.nodes()[index].name);
      port.keep(plan, vertex_at(index), number, take_name(folders, folder));
    }
  }
}

void check_that_output_is_not_input(const Plan& plan) {
  for (const Node& reader : plan.nodes()) {
    const std::optional<std::string> input = reader.source ? reader.source->traits().path : std::nullopt;
    for (const Node& writer : plan.nodes()) {
      if (!input || !writer.sink || !writer.sink->folder || !input_includes(*input, *writer.sink->folder)) continue;
      throw Error(
          fmt::format("{} lies within the input {}, so the next run would read this one's output\n"
                      "  Choose a folder outside the input, or one whose name starts with _ or a dot.",
                      *writer.sink->folder, *input));
    }
  }
}

void check_that_standard_input_is_read_once(const Plan& plan) {
  const auto reads_it = [](const Node& node) { return node.source && node.source->traits().reads_standard_input; };
  if (std::ranges::count_if(plan.nodes(), reads_it) > 1) {
    throw Error(
        "standard input can be read only once, but the job reads it twice\n"
        "  Save it to a file, and read that. In C++, one stream can also feed several operators.");
  }
}

JobVertex vertex_for(const Node& node) {
  JobVertex vertex{.name = *node.name,
                   .parallelism = node.single ? 1 : node.parallelism.value_or(1),
                   .scales = !node.single && !node.parallelism};
  vertex.blocking = node.blocking;
  if (node.source) {
    vertex.kind = VertexKind::source;
    vertex.blocking = node.source->traits().blocking;
    vertex.alignment_group = node.alignment_group;
  } else if (node.sink) {
    vertex.kind = VertexKind::sink;
    vertex.blocking = node.sink->blocking;
  }
  return vertex;
}

/// Watermarks are sent only as far, and as finely, as something observes them.
std::vector<std::vector<TimeUse>> port_time_use(const std::vector<Node>& nodes) {
  std::vector<std::vector<TimeUse>> uses;
  uses.reserve(nodes.size());
  for (const Node& node : nodes) uses.emplace_back(node.ports.size(), TimeUse::none);
  for (std::size_t index = nodes.size(); index-- > 0;) {
    TimeUse needed = nodes[index].time_use;
    if (needed == TimeUse::replaces) continue;
    for (const TimeUse downstream : uses[index]) {
      // Each watermark that this operator skips would change how its results and its own watermarks interleave.
      const bool chained = nodes[index].time_use >= TimeUse::latest_mark && downstream >= TimeUse::latest_mark;
      needed = std::max(needed, chained ? TimeUse::every_mark : downstream);
    }
    for (const Connection& input : nodes[index].inputs) {
      TimeUse& use = uses[index_of(input.from)][input.port];
      use = std::max(use, needed);
    }
  }
  return uses;
}

}  // namespace

std::shared_ptr<const Program> compile(const Job& job, const Options& options, const std::string& run) {
  checked_parallelism(options.parallelism);
  auto program = std::make_shared<Program>();
  Plan plan = job.plan();
  name_the_unnamed(plan);
  check_that_streams_end_in_sinks(plan);
  program->finite = check_live_inputs(plan, options);
  keep_unread_records(plan, options, state_path(job, options), run);
  name_the_unnamed(plan);
  check_that_output_is_not_input(plan);
  check_that_standard_input_is_read_once(plan);

  program->options = options;
  program->nodes = plan.nodes();
  program->port_time_use = port_time_use(program->nodes);
  program->graph.name = job.name();
  program->graph.program = run;
  program->graph.time_zone = options.time_zone.name();
  for (const Node& node : program->nodes) {
    const VertexId vertex = vertex_at(program->graph.vertices.size());
    program->graph.vertices.push_back(vertex_for(node));
    for (const Connection& input : node.inputs) {
      program->graph.edges.push_back(
          {.from = input.from, .port = input.port, .to = vertex, .forward = input.routing == Routing::forward});
    }
  }
  program->set_parallelism(options.parallelism);
  return program;
}

}  // namespace flow
