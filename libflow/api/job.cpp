#include "libflow/api/job.hpp"

#include "libflow/api/late_output.hpp"
#include "libflow/operators/source_operator.hpp"

namespace flow {
namespace {

/// The rows go to one folder exactly as they were, ready to be mended and read again, and their causes to another.
void keep_rejected(Plan& plan, VertexId from, std::uint32_t port, const std::string& folder) {
  using ToText = std::string (*)(const BadRecord&);
  const auto keep = [&](const std::string& part, ToText to_text) {
    const std::string name = *plan[from].name + "-rejected-" + part;
    const VertexId texts =
        plan.add({.kind = name + "-text",
                  .make_operator = operator_factory<MapOperator<BadRecord, std::string, ToText>>(to_text),
                  .inputs = {{.from = from, .port = port}},
                  .ports = {{.make_batch = make_batch<std::string>}},
                  .single = true});
    keep_in_state_folder<std::string>(plan, {.from = texts}, name, folder + "/" + part, Format::text);
  };
  keep("rows", [](const BadRecord& record) { return record.raw; });
  keep("causes", [](const BadRecord& record) { return to_string(record); });
}

}  // namespace

Job::Job(std::string name, std::vector<std::string> arguments, Plan plan)
    : name_(std::move(name)), arguments_(std::move(arguments)), plan_(std::make_shared<Plan>(std::move(plan))) {}

Node Job::source_node(std::shared_ptr<const AnySource> source, std::optional<TimeAssignment> time, Port records) {
  if (time) time->settings.check_at_source();
  const bool needs_finite_input = time && !time->settings.declared();
  std::optional<std::string> alignment_group;
  if (time && time->settings.alignment) alignment_group = time->settings.alignment->group;
  const SourceTraits traits = source->traits();
  return {.kind = traits.name,
          .make_operator = operator_factory<SourceOperator>(source, std::move(time)),
          .ports = {std::move(records),
                    {.make_batch = make_batch<BadRecord>, .role = OutputRole::rejected, .keep = keep_rejected}},
          .needs_finite_input = needs_finite_input,
          .source = std::move(source),
          .alignment_group = std::move(alignment_group),
          .single = traits.single};
}

}  // namespace flow
