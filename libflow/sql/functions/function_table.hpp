#pragma once

// Every built-in function. To add one, write one `add` or `bind` in the file for its topic, and list it in the manual.

#include <map>
#include <string>
#include <vector>

#include "libflow/sql/functions/call.hpp"

namespace flow::sql {

struct AggregateBinding;

class FunctionTable {
 public:
  /// Gets the call once its arguments suit the signature.
  using Binder = Expression (*)(Call&);
  using AggregateBinder = void (*)(AggregateBinding&);

  /// One form of a function. Where a name has several, the first that suits is taken.
  struct Entry {
    Text parameters;
    Text result = {};
    std::shared_ptr<const Kernel> kernel = {};
    Binder binder = nullptr;
    AggregateBinder aggregate = nullptr;
    Evaluation evaluation = Evaluation::strict;
    bool deterministic = true;
  };

  /// What `add` and `bind` have added, for more to be said of it.
  struct Added {
    Entry& entry;

    /// It also gets the rows that have a NULL argument.
    void with_nulls() const { entry.evaluation = Evaluation::with_nulls; }
    /// The same arguments may give another result.
    void varying() const { entry.deterministic = false; }
  };

  static const FunctionTable& built_in();

  /// A function with one type of result: `SUBSTRING|SUBSTR(STRING, INT, INT?) STRING`. `compute` is as for `per_row`.
  Added add(Text signature, auto compute) { return add_kernel(signature, per_row(std::move(compute))); }
  /// One whose result, or way of working, depends on its arguments: `ABS(NUMBER)`.
  Added bind(Text signature, Binder binder);
  void aggregate(Text signature, AggregateBinder binder);

  bool has(Text name, bool aggregate) const;
  std::vector<std::string> names(bool aggregates) const;
  /// Casts the call's arguments for the entry that suits it. Throws an `Error` if there is none.
  const Entry& choose(Call& call, bool aggregate) const;

 private:
  Added add_kernel(Text signature, std::unique_ptr<Kernel> kernel);
  Entry& enter(Text signature);

  std::vector<std::unique_ptr<Entry>> entries_;
  std::multimap<Text, const Entry*> by_name_;
};

void add_collecting_aggregates(FunctionTable& table);
void add_summing_aggregates(FunctionTable& table);
void add_arithmetic(FunctionTable& table);
void add_array_functions(FunctionTable& table);
void add_codecs(FunctionTable& table);
void add_comparisons(FunctionTable& table);
void add_json_builders(FunctionTable& table);
void add_json_queries(FunctionTable& table);
void add_logic(FunctionTable& table);
void add_math(FunctionTable& table);
void add_nested_values(FunctionTable& table);
void add_patterns(FunctionTable& table);
void add_string_functions(FunctionTable& table);
void add_time_arithmetic(FunctionTable& table);
void add_time_conversions(FunctionTable& table);
void add_time_parts(FunctionTable& table);

}  // namespace flow::sql
