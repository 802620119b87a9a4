#include "libflow/sql/bridge/tables.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "libflow/formats/values/field_names.hpp"
#include "libflow/sql/data/routing.hpp"
#include "libflow/sql/session.hpp"

namespace flow::sql {
namespace {

/// A job's options come from its caller, so a SET of one could only be ignored.
std::optional<RowStream> add_to_job(const Query& query, Plan& plan) {
  const auto settings = [](const Options& of) {
    return std::tuple(of.parallelism, of.batch, of.time_zone.name(), of.checkpoint_interval, of.from_savepoint);
  };
  Options options;
  query.configure(options);
  if (settings(options) != settings({})) {
    throw Error(
        "within a C++ job, SET cannot change the parallelism, the mode, the time zone or the checkpoints\n  Use the "
        "job's flags or its Options.");
  }
  return query.add_to(plan);
}

/// The column of a field's name, in any letter case and with or without underscores.
std::uint32_t column_for(const std::string& field, const Fields& columns) {
  formats::FieldNames finder;
  std::vector<std::string> names;
  for (const Field& column : columns) finder.add(names.emplace_back(column.name));
  const std::vector<std::size_t> found = finder.find(field).fields;
  if (found.size() == 1) return static_cast<std::uint32_t>(found.front());
  throw Error(fmt::format("the query has {} column for the field {}; its columns are {}\n  Name one with AS.",
                          found.empty() ? "no" : "more than one", field, fmt::join(names, ", ")));
}

RecordMaking making_for(const Schema& record, const Fields& given) {
  RecordMaking making{RecordColumns(record), {}};
  Fields& fields = making.columns.fields;
  const bool by_name = record.kind == Schema::Kind::structure;
  if (!by_name && fields.size() != given.size()) {
    throw Error(fmt::format("the query has {} columns, but the record has room for {}", given.size(), fields.size()));
  }
  for (std::uint32_t part = 0; part < fields.size(); ++part) {
    const std::uint32_t index = by_name ? column_for(fields[part].name, given) : part;
    const auto& [name, type] = given[index];
    const Type& wanted = fields[part].type = type_of(*making.columns.parts[part].schema, &type);
    if (!is_assignable(type, wanted)) {
      throw Error(fmt::format("the column {} is {}, but the field {} takes {}\n  Cast it.", name, to_string(type),
                              fields[part].name, to_string(wanted)));
    }
    making.values.push_back(cast(Expression::column(index, type, name), wanted));
  }
  return making;
}

}  // namespace

Tables::Tables(Job& job)
    : plan_(job.shared_plan()),
      functions_(std::make_shared<UserFunctions>()),
      session_(std::make_shared<Session>(functions_)) {}

void Tables::execute(std::string statements) {
  for (const Statement& statement : parse_script(std::move(statements))) {
    const Session::Outcome outcome = session_->execute(statement);
    const Query* query = std::get_if<Query>(&outcome);
    if (std::holds_alternative<Listing>(outcome) || (query != nullptr && add_to_job(*query, *plan_))) {
      throw Error("execute has no use for a statement's rows\n  Get those of a SELECT with query<Record>(...).");
    }
  }
}

RecordColumns Tables::with_event_time(RecordColumns columns, const std::string& name) {
  const auto field = std::ranges::find(columns.fields, name, &Field::name);
  columns.event_time = field - columns.fields.begin();
  if (field == columns.fields.end()) {
    columns.fields.push_back({name, Type::timestamp_ltz()});
  } else if (field->type != Type::timestamp_ltz()) {
    throw Error(fmt::format("the field {} is not a flow::Timestamp\n  Name a new column for the event time.", name));
  }
  return columns;
}

void Tables::add_table(const std::string& name, const StreamHandle& stream, const RecordColumns& columns,
                       OperatorFactory to_rows) {
  if (&stream.plan() != plan_.get()) throw Error("the stream for the table " + name + " belongs to another job");
  const StreamHandle rows = stream.then(
      {.kind = "to-rows", .make_operator = std::move(to_rows), .ports = {{.make_batch = make_row_batch}}}, nullptr);
  session_->add_table(
      name,
      {{{.from = rows.producer("a table"), .make_partitioner = rows_in_turn()}}, columns.fields, columns.event_time});
}

auto Tables::add_query(std::string select, const Schema& record, Wanted wanted) -> Selection {
  const std::vector<Statement> statements = parse_script(std::move(select));
  const Session::Outcome outcome = statements.size() == 1 ? session_->execute(statements.front()) : Session::Outcome();
  const Query* query = std::get_if<Query>(&outcome);
  std::optional<RowStream> rows = query != nullptr ? add_to_job(*query, *plan_) : std::nullopt;
  if (!rows) throw Error("a query is one SELECT\n  Give other statements to execute(...).");
  if (rows->updating && wanted != Wanted::changes)
    throw Error("the query updates and deletes rows\n  Get its changes with changes<Record>(...).");

  RecordMaking making = making_for(record, rows->fields);
  if (wanted == Wanted::timed_inserts) {
    if (!rows->event_time)
      throw Error("the query has no column with an event time\n  Select one, such as window_time.");
    const Field& time = rows->fields[*rows->event_time];
    making.values.push_back(Expression::column(*rows->event_time, time.type, time.name));
  }
  return {std::move(rows->connections), std::move(making)};
}

}  // namespace flow::sql
