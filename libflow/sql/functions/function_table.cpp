#include "libflow/sql/functions/function_table.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "libflow/formats/values/ascii.hpp"
#include "libflow/sql/data/spelling.hpp"
#include "libflow/sql/functions/user_functions.hpp"

namespace flow::sql {
namespace {

/// The result in a signature is the name of a type.
Type type_named(Text name) {
  for (const Type& type : {Type::string(), Type::integer(), Type::bigint(), Type::double_precision(), Type::boolean(),
                           Type::binary(), Type::date(), Type::time(), Type::timestamp(), Type::timestamp_ltz(),
                           Type::array(Type::string()), Type::map(Type::string(), Type::string())}) {
    if (to_string(type) == name) return type;
  }
  throw std::logic_error(fmt::format("a function's signature has the unknown result {}", name));
}

std::string hint_for(const std::string& name, const std::vector<std::string>& known) {
  static const std::map<std::string, std::string> in_other_dialects = {{"NVL", "COALESCE"},
                                                                       {"DATEDIFF", "TIMESTAMPDIFF"},
                                                                       {"DATE_ADD", "TIMESTAMPADD"},
                                                                       {"LENGTH", "CHAR_LENGTH"},
                                                                       {"STRING_AGG", "LISTAGG"}};
  const auto other = in_other_dialects.find(name);
  return other == in_other_dialects.end() ? did_you_mean(name, known) : "\n  Use " + other->second + '.';
}

}  // namespace

const FunctionTable& FunctionTable::built_in() {
  static const FunctionTable all = [] {
    FunctionTable table;
    for (const auto add :
         {add_collecting_aggregates, add_summing_aggregates, add_arithmetic, add_array_functions, add_codecs,
          add_comparisons, add_json_builders, add_json_queries, add_logic, add_math, add_nested_values, add_patterns,
          add_string_functions, add_time_arithmetic, add_time_conversions, add_time_parts}) {
      add(table);
    }
    return table;
  }();
  return all;
}

FunctionTable::Entry& FunctionTable::enter(Text signature) {
  const std::size_t open = signature.find('(');
  const std::size_t close = signature.find(')');
  Entry& entry = *entries_.emplace_back(std::make_unique<Entry>(
      Entry{signature.substr(open + 1, close - open - 1), formats::trimmed(signature.substr(close + 1))}));
  const Text names = signature.substr(0, open);
  if (names == "||") {
    by_name_.emplace(names, &entry);
  } else {
    for (const auto name : std::views::split(names, '|')) by_name_.emplace(Text(name.begin(), name.end()), &entry);
  }
  return entry;
}

FunctionTable::Added FunctionTable::add_kernel(Text signature, std::unique_ptr<Kernel> kernel) {
  Entry& entry = enter(signature);
  entry.kernel = std::move(kernel);
  return {entry};
}

FunctionTable::Added FunctionTable::bind(Text signature, Binder binder) {
  Entry& entry = enter(signature);
  entry.binder = binder;
  return {entry};
}

void FunctionTable::aggregate(Text signature, AggregateBinder binder) { enter(signature).aggregate = binder; }

bool FunctionTable::has(Text name, bool aggregate) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() && (found->second->aggregate != nullptr) == aggregate;
}

std::vector<std::string> FunctionTable::names(bool aggregates) const {
  std::vector<std::string> names;
  for (const auto& [name, entry] : by_name_) {
    if (has(name, aggregates) && (names.empty() || names.back() != name)) names.emplace_back(name);
  }
  return names;
}

const FunctionTable::Entry& FunctionTable::choose(Call& call, bool aggregate) const {
  if (!has(call.name, aggregate)) {
    if (has(call.name, true)) throw Error(fmt::format("the aggregate function {} is not allowed here", call.name));
    std::vector<std::string> known = names(true);
    std::ranges::copy(names(false), std::back_inserter(known));
    throw Error(fmt::format("there is no function {}{}", call.name, hint_for(call.name, known)));
  }
  std::string forms;
  for (auto [each, end] = by_name_.equal_range(call.name); each != end; ++each) {
    if (call.take(each->second->parameters)) return *each->second;
    forms += fmt::format("{}({})", forms.empty() ? "" : " or ", each->second->parameters);
  }
  call.refuse(fmt::format("It takes {}.", forms));
}

Expression call(Text name, std::vector<Expression> arguments, const UserFunctions* own) {
  Call call{in_capitals(name), std::move(arguments)};
  if (own != nullptr && own->has(call.name)) return own->bind(call);
  const FunctionTable::Entry& entry = FunctionTable::built_in().choose(call, false);
  call.evaluation = entry.evaluation;
  call.deterministic = entry.deterministic;
  return entry.binder != nullptr ? entry.binder(call) : call.runs(entry.kernel, type_named(entry.result));
}

std::vector<std::string> function_names() { return FunctionTable::built_in().names(false); }

}  // namespace flow::sql
