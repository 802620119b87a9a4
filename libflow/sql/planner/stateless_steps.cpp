// The assembler's sources, and the relations that keep no state.

#include <algorithm>

#include <fmt/format.h>

#include "libflow/api/job.hpp"
#include "libflow/sql/operators/sources.hpp"
#include "libflow/sql/planner/assembler.hpp"

namespace flow::sql {

Assembler::Stream Assembler::compute(const Expressions& wanted, const Expressions& columns,
                                     const std::function<Stream(const Expressions&)>& build_input) {
  const ColumnSet used = columns_in(wanted);
  const bool has_long_one = std::ranges::any_of(wanted, is_long);
  const auto can_be_written_out = [&](std::uint32_t column) {
    return is_column(columns[column]) || (columns[column].is_deterministic() && !has_long_one);
  };
  if (std::ranges::all_of(used, can_be_written_out)) {
    return build_input(replace_columns(wanted, by_values(columns)));
  }
  Expressions values;
  for (const std::uint32_t column : used) values.push_back(columns[column]);
  Stream stream = settled(build_input(values));
  values = std::move(stream.columns);
  stream.columns =
      replace_columns(wanted, [&](const Expression& column) { return values[position_in(used, column.index())]; });
  return stream;
}

Assembler::Stream Assembler::build(const Request& request, const Scan& scan) {
  const Table& table = *scan.table;
  if (table.stream) {
    const auto step = std::make_shared<const Step>(Step{"Read the stream " + table.definition.name});
    return {table.stream->connections, {step}, table.fields.size(), table.stream->updating, {}, request.wanted};
  }
  const bool timed = table.event_time && columns_in(request.wanted).contains(*table.event_time);
  return compute(request.wanted, table.columns, [&](const Expressions& stored) { return read(scan, stored, timed); });
}

Assembler::Stream Assembler::read(const Scan& scan, const Expressions& wanted, bool timed) {
  const Table& table = *scan.table;
  Expressions all = wanted;
  if (timed) all.push_back(table.columns[*table.event_time]);
  if (timed && table.watermark) all.push_back(*table.watermark);
  const ColumnSet stored = columns_in(all);
  all = replace_columns(all, packed(stored));

  std::optional<TimeAssignment> time;
  if (timed) {
    WatermarkSettings settings = table.watermark_settings;
    if (!settings.idle_after) settings.idle_after = settings_.idle_timeout;
    time = row_times(settings, all[wanted.size()], table.watermark ? std::optional(all.back()) : std::nullopt);
  }
  std::shared_ptr<const AnySource> source = table_source(table.definition, {stored.begin(), stored.end()});
  if (scan.limit) source = limited(std::move(source), *scan.limit);
  Node node = Job::source_node(std::move(source), std::move(time), {.make_batch = make_row_batch});
  node.kind = table.definition.name;

  std::vector<std::string> names;
  names.reserve(stored.size());
  for (const std::uint32_t column : stored) names.push_back(table.definition.columns[column].name);
  Stream stream = add(std::move(node), {}, names.size(), false,
                      fmt::format("Read {} ({}){}", table.definition.name, fmt::join(names, ", "),
                                  timed ? ", with the watermark " + table.declaration.watermark->definition : ""));
  stream.columns.assign(all.begin(), all.begin() + std::ssize(wanted));
  return stream;
}

Assembler::Stream Assembler::build(const Request& request, const Values& values) {
  Node node = Job::source_node(values_source(values.rows), std::nullopt, {.make_batch = make_row_batch});
  node.single = true;
  Stream stream =
      add(std::move(node), {}, request.relation->width(), false, fmt::format("Values ({} rows)", values.rows.size()));
  stream.columns = request.wanted;
  return stream;
}

Assembler::Stream Assembler::build(const Request& request, const Project& project) {
  return compute(request.wanted, project.columns,
                 [&](const Expressions& values) { return build(request.input(), values); });
}

Assembler::Stream Assembler::build(const Request& request, const Filter& filter) {
  Expressions all = request.wanted;
  append(all, filter.conditions);
  Stream stream = build(request.input(), all);
  const auto conditions = stream.columns.begin() + std::ssize(request.wanted);
  append(stream.conditions, {conditions, stream.columns.end()});
  stream.columns.erase(conditions, stream.columns.end());
  return stream;
}

Assembler::Stream Assembler::build(const Request& request, const Union&) {
  const ColumnSet used = request.input_columns();
  Stream all{.width = used.size()};
  for (const RelationPtr& input : request.relation->inputs) {
    const Stream one = exact(build(input, columns_of(input->fields, used)));
    all.connections.append_range(one.connections);
    all.steps.append_range(one.steps);
    all.updating |= one.updating;
    all.unrepeatable |= one.unrepeatable;
  }
  Results results;
  results.add_own(request.relation->fields, used);
  all.columns = results.resolve(request.wanted);
  return all;
}

Assembler::Stream Assembler::expand(const Request& request, const Expression& subject, const std::string& kind,
                                    const std::string& text,
                                    const std::function<OperatorFactory(Expansion)>& make_operator) {
  const Relation& relation = *request.relation;
  const ColumnSet kept = request.input_columns();
  Expressions needed = columns_of(relation.fields, kept);
  needed.push_back(subject);
  const Stream input = settled(build(request.input(), needed));

  Results results;
  results.add_own(relation.fields, kept);
  results.add_own(relation.fields, from_to(request.input()->width(), relation.width()));
  Expansion expansion{{}, input.columns.back().index(), results.types()};
  for (std::size_t column = 0; column < kept.size(); ++column) expansion.kept.push_back(input.columns[column].index());
  const std::size_t width = expansion.output.size();
  Stream stream = add({kind, make_operator(std::move(expansion))}, {input}, width, input.updating, text);
  stream.columns = results.resolve(request.wanted);
  return stream;
}

Assembler::Stream Assembler::build(const Request& request, const Unnest& unnest) {
  return expand(request, unnest.collection, "unnest", "Unnest " + to_string(unnest.collection),
                [&](Expansion expansion) {
                  return unnesting(std::move(expansion), unnest.collection.type(), unnest.parts, unnest.outer);
                });
}

Assembler::Stream Assembler::build(const Request& request, const Repeat& repeat) {
  return expand(request, repeat.times, "repeat", fmt::format("Repeat {} times", to_string(repeat.times)), repetition);
}

Assembler::Stream Assembler::build(const Request& request, const Windowing& windows) {
  analysis_.traits(request.relation);
  if (windows.gap) return build_sessions(request, windows);
  const std::string text = fmt::format("Assign {} by {}", windows.description, to_string(windows.time));
  return expand(request, windows.time, "assign-windows", text, [&](Expansion expansion) {
    return window_assignment(std::move(expansion), windows.grid, windows.time.type());
  });
}

}  // namespace flow::sql
