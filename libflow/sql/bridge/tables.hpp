#pragma once

#include <memory>
#include <optional>
#include <string>

#include "libflow/api/job.hpp"
#include "libflow/sql/bridge/record_operators.hpp"
#include "libflow/sql/bridge/typed_function.hpp"

namespace flow::sql {

class Session;

/// SQL over a job's streams. Like the rest of the job, it only builds: each method throws an `Error` for a mistake in
/// the SQL, and nothing runs before the job does.
///
///     flow::sql::Tables tables(job);
///     tables.add("orders", orders, "time");
///     auto large = tables.query<Order>("SELECT * FROM orders WHERE cents > 10000");
class Tables {
 public:
  explicit Tables(Job& job);

  /// Makes a table of a stream, with a column for each field.
  template <class T, class Time>
  void add(const std::string& name, const Stream<T, Time>& stream) {
    add_table<T>(name, stream.handle(), RecordColumns(schema_of<T>()));
  }

  /// The same with a column that windows can go by: the field that holds the event time, or else a new one.
  template <class T>
  void add(const std::string& name, const TimedStream<T>& stream, const std::string& time_column) {
    add_table<T>(name, stream.handle(), with_event_time(RecordColumns(schema_of<T>()), time_column));
  }

  /// Lets SQL call a function, which must give the same result for the same arguments. Unless a parameter is a
  /// `std::optional`, a NULL there makes the result NULL. Each subtask has its own copy.
  template <class Function>
  void add_function(const std::string& name, Function function) {
    functions_->add(name, typed_function(function, std::type_identity<decltype(std::function(function))>()));
  }

  /// CREATE, DROP and INSERT statements. An INSERT becomes part of the job.
  void execute(std::string statements);

  /// The rows of a query that only adds rows. A struct's fields take the columns of their names.
  template <class T>
  Stream<T> query(std::string select) {
    return Stream<T>(records<T, T>(std::move(select), Wanted::inserts));
  }

  /// The same with the event time of the query's time column, such as `window_time`.
  template <class T>
  TimedStream<T> timed_query(std::string select) {
    return TimedStream<T>(records<T, T>(std::move(select), Wanted::timed_inserts));
  }

  /// The changes to the result of any query.
  template <class T>
  Stream<Changed<T>> changes(std::string select) {
    return Stream<Changed<T>>(records<T, Changed<T>>(std::move(select), Wanted::changes));
  }

 private:
  enum class Wanted : std::uint8_t { inserts, timed_inserts, changes };

  struct Selection {
    std::vector<Connection> connections;
    RecordMaking making;
  };

  template <class T>
  void add_table(const std::string& name, const StreamHandle& stream, const RecordColumns& columns) {
    add_table(name, stream, columns, operator_factory<RecordsToRows<T>>(columns));
  }

  template <class T, class Out>
  StreamHandle records(std::string select, Wanted wanted) {
    Selection selection = add_query(std::move(select), schema_of<T>(), wanted);
    return {plan_,
            {.kind = "to-records",
             .make_operator = operator_factory<RowsToRecords<T, Out>>(std::move(selection.making)),
             .inputs = std::move(selection.connections),
             .ports = {{.make_batch = make_batch<Out>}}},
            round_robin<Out>()};
  }

  static RecordColumns with_event_time(RecordColumns columns, const std::string& name);
  void add_table(const std::string& name, const StreamHandle& stream, const RecordColumns& columns,
                 OperatorFactory to_rows);
  Selection add_query(std::string select, const Schema& record, Wanted wanted);

  std::shared_ptr<Plan> plan_;
  std::shared_ptr<UserFunctions> functions_;
  std::shared_ptr<Session> session_;
};

}  // namespace flow::sql
