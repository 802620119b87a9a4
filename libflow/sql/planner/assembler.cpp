#include "libflow/sql/planner/assembler.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "libflow/sql/data/routing.hpp"
#include "libflow/sql/planner/rewriter.hpp"

namespace flow::sql {
namespace {

void route(std::vector<Connection>& connections, const Positions& key, const std::vector<Type>& types = {}) {
  for (Connection& connection : connections) {
    connection.routing = Routing::partitioned;
    connection.make_partitioner = by_columns(key, types);
  }
}

std::string with_types(const Expressions& values) {
  std::vector<std::string> texts;
  for (const Expression& value : values) texts.push_back(to_string(value) + " " + to_string(value.type()));
  return fmt::format("{}", fmt::join(texts, ", "));
}

}  // namespace

RowStream Assembler::add_query(const RelationPtr& query) {
  const RelationPtr relation = rewrite(query, analysis_);
  const Traits& traits = analysis_.traits(relation);
  Stream stream = exact(build(relation, columns_of(relation->fields)));
  roots_.append_range(stream.steps);
  return {std::move(stream.connections), query->fields, traits.updating ? std::nullopt : traits.event_time(),
          traits.updating};
}

void Assembler::add_insert(const BoundInsert& insert) {
  const TableDefinition& table = insert.table->definition;
  name_prefix_ = table.name + "-";
  auto earlier_roots = std::exchange(roots_, {});
  RowStream rows = add_query(insert.rows);
  earlier_roots.push_back(std::make_shared<const Step>(Step{"Write " + table.name, std::move(roots_)}));
  roots_ = std::move(earlier_roots);

  Positions key;
  for (std::uint32_t column = 0; column < rows.fields.size(); ++column) {
    if (std::ranges::contains(table.primary_key, rows.fields[column].name)) key.push_back(column);
  }
  if (rows.updating && !key.empty()) route(rows.connections, key);
  Node sink = at_place(insert.place, [&] { return table_sink(table, {insert.overwrite, rows.updating}); });
  sink.kind = table.name;
  sink.inputs = std::move(rows.connections);
  plan_.add(std::move(sink));
}

std::vector<std::string> Assembler::explain() const {
  std::vector<std::string> lines;
  const std::function<void(const Step&, std::size_t)> add_lines = [&](const Step& step, std::size_t depth) {
    lines.push_back(std::string(2 * depth, ' ') + step.text);
    for (const auto& input : step.inputs) add_lines(*input, depth + 1);
  };
  for (const auto& root : roots_) add_lines(*root, 0);
  return lines;
}

Assembler::Stream Assembler::build(const RelationPtr& relation, const Expressions& wanted) {
  const auto visit = [&](const auto& what) { return this->build(Request{relation, wanted}, what); };
  return at_place(relation->place, [&] { return std::visit(visit, relation->what); });
}

Assembler::Stream Assembler::calculated(const Stream& stream, const Expressions& columns) {
  const std::string where = stream.conditions.empty() ? "" : " where " + to_string(stream.conditions, " AND ");
  Stream result = add({"calculate", calculation(stream.conditions, columns)}, {stream}, columns.size(), stream.updating,
                      fmt::format("Calculate {}{}", to_string(columns), where));
  const auto repeats = [](const Expressions& all) { return std::ranges::all_of(all, &Expression::is_deterministic); };
  result.unrepeatable |= stream.updating && !(repeats(columns) && repeats(stream.conditions));
  for (const Expression& column : columns) result.columns.push_back(moved_to(result.columns.size(), column));
  return result;
}

Assembler::Stream Assembler::settled(Stream stream) {
  if (stream.conditions.empty() && std::ranges::all_of(stream.columns, is_column)) return stream;
  Expressions different;
  Expressions chosen;
  for (const Expression& column : stream.columns) chosen.push_back(moved_to(index_in(different, column), column));
  Stream result = calculated(stream, different);
  result.columns = std::move(chosen);
  return result;
}

Assembler::Stream Assembler::exact(Stream stream) {
  bool is_exact = stream.conditions.empty() && stream.columns.size() == stream.width;
  for (std::size_t index = 0; is_exact && index < stream.width; ++index) {
    is_exact = is_column(stream.columns[index]) && stream.columns[index].index() == index;
  }
  return is_exact ? std::move(stream) : calculated(stream, stream.columns);
}

Assembler::Feed Assembler::feed(const RelationPtr& input, const Uses& uses, Routing routing) {
  const Expressions late = uses.can_be_late ? columns_of(input->fields) : Expressions();
  const Expressions read = columns_of(input->fields, uses.read);
  const Expressions time = uses.time ? Expressions{*uses.time} : Expressions();
  Expressions wanted;
  for (const Expressions* list : {&late, &uses.key, &uses.strict, &uses.kept, &uses.sorted_by, &time, &read})
    append(wanted, *list);

  Feed feed{settled(build(input, wanted))};
  auto next = feed.stream.columns.begin();
  const auto positions_of = [&](const Expressions& list) {
    Positions positions(list.size());
    for (std::uint32_t& position : positions) position = next++->index();
    return positions;
  };
  feed.inlet.connections = static_cast<std::uint32_t>(feed.stream.connections.size());
  feed.inlet.late = positions_of(late);
  feed.inlet.key = positions_of(uses.key);
  feed.inlet.key_types = types_of(uses.key);
  feed.inlet.strict = positions_of(uses.strict);
  feed.inlet.kept = positions_of(uses.kept);
  feed.sorted_by = positions_of(uses.sorted_by);
  if (uses.time) feed.inlet.time = positions_of(time).front();
  std::map<std::uint32_t, std::uint32_t> positions;
  for (const Expression& column : read) positions[column.index()] = next++->index();
  feed.in_batch = [positions](const Expression& column) { return moved_to(positions.at(column.index()), column); };
  if (uses.can_be_late) feed.late = input->fields;
  feed.description =
      fmt::format("({}) by ({})", with_types(uses.kept.empty() ? read : uses.kept), with_types(uses.key));
  if (routing == Routing::partitioned) route(feed.stream.connections, feed.inlet.key, feed.inlet.key_types);
  return feed;
}

Assembler::Stream Assembler::add(Node node, const std::vector<Stream>& inputs, std::size_t width, bool updating,
                                 const std::string& text) {
  Step step{updating ? text + " [updating]" : text};
  for (const Stream& input : inputs) {
    node.inputs.append_range(input.connections);
    step.inputs.append_range(input.steps);
  }
  if (!node.source) node.ports.insert(node.ports.begin(), {.make_batch = make_row_batch});
  node.kind.insert(0, name_prefix_);
  // What takes a row back must follow it on its channel.
  Positions all(width);
  std::ranges::iota(all, 0);
  const Connection output{.from = plan_.add(std::move(node)),
                          .make_partitioner = updating ? by_columns(std::move(all)) : rows_in_turn()};
  Stream stream{{output}, {std::make_shared<const Step>(std::move(step))}, width, updating};
  stream.unrepeatable = std::ranges::any_of(inputs, &Stream::unrepeatable);
  return stream;
}

Assembler::Stream Assembler::add_keyed(const Request& request, std::string kind, const std::string& text,
                                       const std::vector<Feed>& feeds, const Results& results,
                                       const std::function<OperatorFactory(KeyedSetup)>& make_operator) {
  KeyedSetup keyed{{}, results.types(), text};
  if (settings_.mini_batch && settings_.mini_batch_latency)
    keyed.mini_batch = {*settings_.mini_batch_latency, settings_.mini_batch_rows};
  std::vector<Stream> inputs;
  for (const Feed& feed : feeds) {
    if (feed.stream.unrepeatable) {
      refuse_at(
          request.relation->place, "keeping rows of an updating table that depend on the clock or on chance",
          "They could not be taken back. Call such a function in the outermost query, or before the first update.");
    }
    keyed.inlets.push_back(feed.inlet);
    keyed.meaning += fmt::format(", from {}{}", feed.stream.updating ? "updating " : "", feed.description);
    inputs.push_back(feed.stream);
  }
  const Feed& first = feeds.front();
  Node node{.kind = std::move(kind),
            .make_operator = make_operator(std::move(keyed)),
            .time_use = first.inlet.time ? TimeUse::latest_mark : TimeUse::none,
            .single = first.inlet.key.empty()};
  if (first.late && feeds.size() == 1) {
    node.ports = {late_rows_port(*first.late)};
  } else if (first.late) {
    node.ports = {late_rows_port({{"left", Type::row(*first.late)}, {"right", Type::row(*feeds.back().late)}})};
  }
  Stream stream =
      add(std::move(node), inputs, results.types().size(), analysis_.traits(request.relation).updating, text);
  stream.columns = results.resolve(request.wanted);
  return stream;
}

void Assembler::Results::add(const Expression& value) { all_.push_back(moved_to(all_.size(), value)); }

void Assembler::Results::add_own(const Fields& fields, const ColumnSet& columns, std::size_t first) {
  for (const std::uint32_t column : columns) {
    add(column_of(fields, first + column));
    stands_for(first + column);
  }
}

Expressions Assembler::Results::resolve(const Expressions& wanted) const {
  return replace_columns(wanted, [this](const Expression& column) { return columns_.at(column.index()); });
}

ColumnSet Assembler::Request::columns(std::size_t first, std::size_t end) const {
  ColumnSet within;
  for (const std::uint32_t column : columns_in(wanted)) {
    if (first <= column && column < end) within.insert(static_cast<std::uint32_t>(column - first));
  }
  return within;
}

}  // namespace flow::sql
