#include "libflow/sql/functions/call.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "libflow/formats/limits.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/sql/data/spelling.hpp"
#include "libflow/sql/functions/casts.hpp"
#include "libflow/sql/functions/json_path.hpp"
#include "libflow/sql/functions/regex.hpp"
#include "libflow/sql/functions/time_pattern.hpp"

namespace flow::sql {
namespace {

/// A word in a list of parameters.
struct Parameter {
  Text word;
  bool (*accepts)(const Type&);
  /// The type that a NULL gets, and any argument if `casts`.
  Type (*type)();
  bool casts = false;
  /// Throws an `Error` for a literal that would fail on the first row.
  void (*check)(Text) = nullptr;
};

template <class Compiled>
void compile(Text pattern) {
  [[maybe_unused]] const Compiled compiled(pattern);
}

template <TypeId... ids>
bool is(const Type& type) {
  return ((type.id == ids) || ...);
}

using enum TypeId;
constexpr std::array parameters_known = {
    Parameter{"ANY", [](const Type&) { return true; }, [] { return Type(); }},
    Parameter{"BOOLEAN", is<boolean>, Type::boolean},
    Parameter{"INT", [](const Type& type) { return type.is_integer(); }, Type::integer},
    Parameter{"NUMBER", [](const Type& type) { return type.is_number(); }, Type::integer},
    Parameter{"DOUBLE", [](const Type& type) { return type.is_number(); }, Type::double_precision, true},
    Parameter{"STRING", is<string>, Type::string},
    Parameter{"REGEX", is<string>, Type::string, false, compile<Regex>},
    Parameter{"JSON_PATH", is<string>, Type::string, false, compile<JsonPath>},
    Parameter{"TIME_PATTERN", is<string>, Type::string, false, compile<TimePattern>},
    Parameter{"ZONE", is<string>, Type::string, false, [](Text name) { TimeZone::named(name); }},
    Parameter{"BYTES", is<string, binary>, Type::string},
    Parameter{"PRINTABLE", [](const Type& type) { return !type.is_nested(); }, Type::string, true},
    Parameter{"DATE", is<date, timestamp, timestamp_ltz>, Type::date, true},
    Parameter{"TEMPORAL", is<date, time, timestamp, timestamp_ltz>, [] { return Type::timestamp(); }},
    Parameter{"INTERVAL", is<month_interval, day_interval>, [] { return Type{day_interval}; }},
    Parameter{"ARRAY", is<array>, [] { return Type::array({}); }},
    Parameter{"MAP", is<map>, [] { return Type::map({}, {}); }},
};

}  // namespace

bool Call::take(Text parameters) {
  std::vector<const Parameter*> taken;
  while (!parameters.empty()) {
    const Text word = parameters.substr(0, parameters.find(','));
    parameters = formats::trimmed(parameters.substr(std::min(word.size() + 1, parameters.size())));
    const Parameter* parameter =
        std::ranges::find(parameters_known, word.substr(0, word.find_first_of("?.")), &Parameter::word);
    const std::size_t left = size() - taken.size();
    if (left == 0 && word == parameter->word) return false;
    taken.insert(taken.end(), word.ends_with("...") ? left : std::min<std::size_t>(left, 1), parameter);
  }
  const auto suits = [](const Expression& argument, const Parameter* parameter) {
    return argument.type().id == TypeId::null || parameter->accepts(argument.type());
  };
  if (!std::ranges::equal(arguments, taken, suits)) return false;
  for (std::size_t index = 0; index < size(); ++index) {
    if (taken[index]->casts || type(index).id == TypeId::null) convert(index, taken[index]->type());
    const auto* const literal = std::get_if<std::string>(&arguments[index].value());
    if (literal != nullptr && taken[index]->check != nullptr) taken[index]->check(*literal);
  }
  return true;
}

void Call::convert(std::size_t index, const Type& to) {
  if (type(index).id == TypeId::null || !keeps_values(type(index), to)) arguments[index] = cast(arguments[index], to);
}

Type Call::unify(const std::vector<std::size_t>& indexes) {
  Type common;
  for (const std::size_t index : indexes) {
    const std::optional<Type> wider = common_type(common, type(index));
    if (!wider) {
      throw Error(
          fmt::format("{} cannot mix {} and {}\n  Cast one of them.", name, to_string(common), to_string(type(index))));
    }
    common = *wider;
  }
  for (const std::size_t index : indexes) convert(index, common);
  return common;
}

Type Call::unify(std::size_t first, std::size_t step) {
  std::vector<std::size_t> indexes;
  for (; first < size(); first += step) indexes.push_back(first);
  return unify(indexes);
}

Value Call::constant(std::size_t index) const {
  if (!arguments[index].is_constant()) refuse(fmt::format("Its argument {} must be a constant.", index + 1));
  return evaluate_constant(arguments[index]);
}

std::string Call::keyword(std::size_t index) const {
  const Value value = constant(index);
  if (is_null(value) || type(index).id != TypeId::string)
    refuse(fmt::format("Its argument {} must be text.", index + 1));
  return in_capitals(std::get<std::string>(value));
}

std::string Call::signature() const {
  const bool is_sign = name.find_first_of("+-*/%|=<>") == 0;
  if (is_sign && size() == 2) return fmt::format("{} {} {}", to_string(type(0)), name, to_string(type(1)));
  std::string types;
  for (std::size_t index = 0; index < std::min<std::size_t>(size(), 20); ++index) {
    types += (index > 0 ? ", " : "") + to_string(type(index));
  }
  return fmt::format("{}({})", name, types);
}

void Call::refuse(Text advice) const { throw Error(fmt::format("cannot compute {}\n  {}", signature(), advice)); }

Expression Call::runs(std::shared_ptr<const Kernel> kernel, Type type) {
  return Expression::of(
      std::make_shared<const Function>(Function{name, std::move(kernel), evaluation, deterministic, arguments_read}),
      std::move(arguments), std::move(type));
}

Expression Call::runs(std::unique_ptr<Kernel> kernel, Type type) {
  return runs(std::shared_ptr<const Kernel>(std::move(kernel)), std::move(type));
}

Expression Call::branches(Evaluation how, Type type) {
  evaluation = how;
  return runs(std::shared_ptr<const Kernel>(), std::move(type));
}

void fail(Text problem) { throw Error(std::string(problem)); }

void fail_to_fit(const Type& type) {
  if (!type.is_exact()) fail(fmt::format("the result is out of the range of {}", to_string(type)));
  const bool is_widest = type.id == TypeId::decimal && type.precision == Decimal::max_digits;
  const Text wider = type.id >= TypeId::bigint ? "DECIMAL(38, ...)" : "BIGINT";
  fail(fmt::format("overflow: the result does not fit {}\n  Cast to a wider type first, such as {}.", to_string(type),
                   is_widest ? "DOUBLE" : wider));
}

void check_text_size(Int128 bytes) {
  if (bytes > Int128{formats::max_record_bytes}) {
    fail(fmt::format("the result is longer than the limit of {} MiB", formats::max_record_bytes >> 20));
  }
}

}  // namespace flow::sql
