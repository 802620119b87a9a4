#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libflow/sql/binder/table_binder.hpp"
#include "libflow/sql/catalog/settings.hpp"
#include "libflow/sql/operators/stateless.hpp"
#include "libflow/sql/planner/traits.hpp"

namespace flow::sql {

/// Adds a query's operators to a plan.
///
/// It works from the result down, and asks each relation only for the expressions that are wanted of it, so that no
/// source reads and no state keeps a column in vain. Projections and filters stay pending until an operator needs
/// them done, and then become one.
class Assembler {
 public:
  Assembler(Plan& plan, const Settings& settings) : plan_(plan), settings_(settings), analysis_(settings.batch) {}

  RowStream add_query(const RelationPtr& query);
  void add_insert(const BoundInsert& insert);
  /// What has been added: a line for each operator, above those of its inputs.
  std::vector<std::string> explain() const;

 private:
  /// An operator, for `explain`.
  struct Step {
    std::string text;
    std::vector<std::shared_ptr<const Step>> inputs = {};
  };

  struct Stream {
    std::vector<Connection> connections = {};
    std::vector<std::shared_ptr<const Step>> steps = {};
    /// The number of columns in its batches.
    std::size_t width = 0;
    bool updating = false;
    // What is pending, in terms of those columns.
    Expressions conditions = {};
    Expressions columns = {};
    /// A row that it takes back may differ from the one that it gave, since it has read the clock or drawn a number.
    bool unrepeatable = false;
  };

  /// What a keyed operator needs of an input, as in `Inlet`.
  struct Uses {
    Expressions key = {};
    Expressions strict = {};
    Expressions kept = {};
    Expressions sorted_by = {};
    std::optional<Expression> time = {};
    /// The late output then gets all the input's columns.
    bool can_be_late = false;
    /// Columns that the operator reads itself.
    ColumnSet read = {};
  };

  /// An input that is ready for its operator.
  struct Feed {
    Stream stream;
    Inlet inlet = {};
    Positions sorted_by = {};
    std::optional<Fields> late = {};
    /// What state depends on: the columns that are kept or read, and the key, with their types.
    std::string description = {};
    /// Gives the batch's column for each that was to be `read`.
    Replacement in_batch = {};
  };

  /// Which of the columns that an operator gives stands for each of its relation's.
  class Results {
   public:
    /// Adds the operator's next column.
    void add(const Expression& value);
    /// The relation's column `index` is the one that was added last.
    void stands_for(std::size_t index) { columns_.insert_or_assign(index, all_.back()); }
    void stands_for(std::size_t index, const Expression& value) { columns_.insert_or_assign(index, value); }
    /// Adds columns of the relation.
    void add_own(const Fields& fields, const ColumnSet& columns, std::size_t first = 0);

    const Expression& operator[](std::size_t position) const { return all_[position]; }
    std::vector<Type> types() const { return types_of(all_); }
    Expressions resolve(const Expressions& wanted) const;

   private:
    Expressions all_;
    std::map<std::size_t, Expression> columns_;
  };

  /// A request for some expressions of a relation's columns.
  struct Request {
    const RelationPtr& relation;
    const Expressions& wanted;

    const RelationPtr& input() const { return relation->input(); }
    /// The wanted columns from `first` up to `end`, counted from `first`.
    ColumnSet columns(std::size_t first, std::size_t end) const;
    ColumnSet input_columns() const { return columns(0, input()->width()); }
  };

  /// The stream's `columns` are the wanted ones.
  Stream build(const RelationPtr& relation, const Expressions& wanted);
  Stream build(const Request& request, const Scan& scan);
  Stream build(const Request& request, const Values& values);
  Stream build(const Request& request, const Project& project);
  Stream build(const Request& request, const Filter& filter);
  Stream build(const Request& request, const Union& all);
  Stream build(const Request& request, const Multiset& multiset);
  Stream build(const Request& request, const Unnest& unnest);
  Stream build(const Request& request, const Repeat& repeat);
  Stream build(const Request& request, const Windowing& windows);
  Stream build(const Request& request, const Aggregate& aggregate);
  Stream build(const Request& request, const TopN& top);
  Stream build(const Request& request, const Over& over);
  Stream build(const Request& request, const Sort& sort);
  Stream build(const Request& request, const Join& join);

  Stream read(const Scan& scan, const Expressions& wanted, bool timed);
  /// Gives `wanted`, which is in terms of `columns`. One that reads the clock or draws a number is computed only once.
  Stream compute(const Expressions& wanted, const Expressions& columns,
                 const std::function<Stream(const Expressions&)>& build_input);
  Stream expand(const Request& request, const Expression& subject, const std::string& kind, const std::string& text,
                const std::function<OperatorFactory(Expansion)>& make_operator);
  Stream build_sessions(const Request& request, const Windowing& windows);
  Stream build_window_aggregate(const Request& request, const Aggregate& aggregate, const AggregateStrategy& strategy);
  Stream build_ordered(const Request& request, const Over& over, bool only_sorts);
  Stream build_lookup(const Request& request, const std::array<Uses, 2>& uses, const JoinShape& shape,
                      const Results& results, const std::string& text);

  /// Leaves nothing pending but the choice among the batch's columns.
  Stream settled(Stream stream);
  /// Leaves nothing pending at all.
  Stream exact(Stream stream);
  Stream calculated(const Stream& stream, const Expressions& columns);
  Feed feed(const RelationPtr& input, const Uses& uses, Routing routing = Routing::partitioned);

  /// Gives the node its inputs and its main port. The stream has no `columns` yet.
  Stream add(Node node, const std::vector<Stream>& inputs, std::size_t width, bool updating, const std::string& text);
  /// `text` says what it does, and so what its state means.
  Stream add_keyed(const Request& request, std::string kind, const std::string& text, const std::vector<Feed>& feeds,
                   const Results& results, const std::function<OperatorFactory(KeyedSetup)>& make_operator);

  Plan& plan_;
  const Settings& settings_;
  Analysis analysis_;
  /// Starts each operator's name with the table that it writes, so that a statement's state does not depend on the
  /// others in its set.
  std::string name_prefix_;
  std::vector<std::shared_ptr<const Step>> roots_;
};

}  // namespace flow::sql
