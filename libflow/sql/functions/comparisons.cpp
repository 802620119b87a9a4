#include <boost/unordered/unordered_flat_set.hpp>

#include "libflow/sql/data/numbers.hpp"
#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/functions/function_table.hpp"
#include "libflow/state/key_map.hpp"

namespace flow::sql {
namespace {

/// Text that is compared with a time or a BOOLEAN is read as one.
void read_text_as_others(Call& call) {
  const auto other = std::ranges::find_if(call.arguments, [](const Expression& each) {
    return each.type().id == TypeId::boolean ||
           (each.type().id >= TypeId::date && each.type().id <= TypeId::timestamp_ltz);
  });
  if (other == call.arguments.end()) return;
  Type type = other->type();
  if (type.is_timestamp() || type.id == TypeId::time) type.precision = std::max(type.precision, 3);
  for (std::size_t index = 0; index < call.size(); ++index) {
    if (call.type(index).id == TypeId::string) call.convert(index, type);
  }
}

Type unify_to_compare(Call& call) {
  read_text_as_others(call);
  return call.unify();
}

/// Orders values of one type, NULL first.
int order_of(const ValueView& left, const ValueView& right, const Type& type) {
  if (!type.is_nested()) return static_cast<int>(left > right) - static_cast<int>(left < right);
  std::string left_key;
  std::string right_key;
  encode_sort_key(left, type, {}, left_key);
  encode_sort_key(right, type, {}, right_key);
  return left_key.compare(right_key);
}

/// Whether no DECIMAL holds all values of both.
bool are_too_unlike(const Type& left, const Type& right) {
  if (!left.is_exact() || !right.is_exact()) return false;
  return common_type(left, right)->scale < std::max(left.scale, right.scale);
}

template <class Holds>
Expression compare(Call& call) {
  if (are_too_unlike(call.type(0), call.type(1))) {
    for (const std::size_t side : {0, 1}) call.convert(side, as_decimal(call.type(side)));
    return call.returns(
        Type::boolean(), [scales = std::pair(call.type(0).scale, call.type(1).scale)](Int128 left, Int128 right) {
          return Holds()(Decimal::from_parts(left, scales.first), Decimal::from_parts(right, scales.second));
        });
  }
  const Type type = unify_to_compare(call);
  if (type.is_nested()) {
    return call.returns(Type::boolean(),
                        [=](Text left, Text right) { return Holds()(order_of(left, right, type), 0); });
  }
  return with_storage(type.storage(), [&]<class T>(T) {
    return call.returns(Type::boolean(), [](T left, T right) { return Holds()(left, right); });
  });
}

Expression is_distinct(Call& call) {
  unify_to_compare(call);
  return call.returns(Type::boolean(), [wanted = call.name == "IS DISTINCT FROM"](Frame& frame) {
    return (frame.view(0) != frame.view(1)) == wanted;
  });
}

/// The list as a set of encoded values.
Expression is_in_constants(Call& call) {
  auto values = std::make_shared<boost::unordered_flat_set<std::string, KeyHasher, KeyEqual>>();
  std::optional<bool> otherwise = false;
  for (std::size_t index = 1; index < call.size(); ++index) {
    const Value value = call.constant(index);
    if (is_null(value)) otherwise.reset();
    std::string encoded;
    encode_value(value, encoded);
    values->insert(std::move(encoded));
  }
  call.arguments_read = 1;
  return call.returns(Type::boolean(), [=](Frame& frame) {
    encode_cell(*frame.arguments[0], frame.row, frame.text());
    return values->contains(frame.scratch) ? true : otherwise;
  });
}

Expression is_in(Call& call) {
  // Flink reads text as a number only here.
  for (std::size_t index = 1; index < call.size() && call.type(0).is_number(); ++index) {
    if (call.type(index).id == TypeId::string) call.convert(index, call.type(0));
  }
  const Type type = unify_to_compare(call);
  const auto is_plain = [](const Expression& item) {
    const Expression& uncast = item.is_call("CAST") ? item.arguments().front() : item;
    return uncast.kind() == Expression::Kind::literal && uncast.type().id != TypeId::timestamp_ltz;
  };
  // An instant's value depends on the time zone, which is not known yet.
  if (type.id != TypeId::timestamp_ltz && std::all_of(call.arguments.begin() + 1, call.arguments.end(), is_plain)) {
    return is_in_constants(call);
  }
  call.evaluation = Evaluation::with_nulls;
  return call.returns(Type::boolean(), [](Frame& frame) -> std::optional<bool> {
    if (frame.is_null(0)) return std::nullopt;
    std::optional<bool> found = false;
    for (std::size_t index = 1; index < frame.size(); ++index) {
      if (frame.view(index) == frame.view(0)) return true;
      if (frame.is_null(index)) found.reset();
    }
    return found;
  });
}

Expression extreme(Call& call) {
  const Type type = call.unify();
  return call.returns(type, [type, sign = call.name == "GREATEST" ? 1 : -1](Frame& frame) {
    ValueView best = frame.view(0);
    for (std::size_t index = 1; index < frame.size(); ++index) {
      if (const ValueView next = frame.view(index); order_of(next, best, type) * sign > 0) best = next;
    }
    return best;
  });
}

}  // namespace

void add_comparisons(FunctionTable& table) {
  table.bind("=(ANY, ANY)", compare<std::equal_to<>>);
  table.bind("<>|!=(ANY, ANY)", compare<std::not_equal_to<>>);
  table.bind("<(ANY, ANY)", compare<std::less<>>);
  table.bind("<=(ANY, ANY)", compare<std::less_equal<>>);
  table.bind(">(ANY, ANY)", compare<std::greater<>>);
  table.bind(">=(ANY, ANY)", compare<std::greater_equal<>>);
  table.bind("IS DISTINCT FROM|IS NOT DISTINCT FROM(ANY, ANY)", is_distinct).with_nulls();
  table.bind("IN(ANY, ANY, ANY...)", is_in);
  table.bind("GREATEST|LEAST(ANY, ANY...)", extreme);
}

}  // namespace flow::sql
