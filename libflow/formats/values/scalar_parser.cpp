#include "libflow/formats/values/scalar_parser.hpp"

#include <charconv>

#include <fmt/format.h>

#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/fault.hpp"
#include "libflow/formats/values/stored_numbers.hpp"

namespace flow::formats {
namespace {

using Kind = Schema::Kind;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [=](std::string_view word) { return equal_ignoring_case(text, word); });
}

bool means_null(std::string_view text) { return is_one_of(text, {"", "NA", "NULL"}); }

/// The one with this name, or else the only one whose name differs just in case.
const Schema::Enumerator* find_enumerator(std::string_view name, const Schema& type) {
  const auto& all = type.enumerators;
  if (const auto exact = std::ranges::find(all, name, &Schema::Enumerator::name); exact != all.end()) return &*exact;
  const auto is_alike = [=](const auto& each) { return equal_ignoring_case(each.name, name); };
  return std::ranges::count_if(all, is_alike) == 1 ? &*std::ranges::find_if(all, is_alike) : nullptr;
}

template <class T>
bool read_chars(std::string_view text, void* value) {
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  store(number, value);
  return error == std::errc() && end == text.data() + text.size();
}

/// Reads `17850.0` and `1e3` too.
std::optional<Int128> whole_number(std::string_view text) {
  const auto number = Decimal::try_parse(text);
  if (!number) return std::nullopt;
  const Decimal shortest = number->normalized();
  return shortest.scale() == 0 ? std::optional(shortest.coefficient()) : std::nullopt;
}

/// Reads a number that has no marks but perhaps a decimal point.
bool read_plain_number(std::string_view text, const Schema& type, void* value) {
  if (type.kind == Kind::floating) {
    return type.bytes == sizeof(float) ? read_chars<float>(text, value) : read_chars<double>(text, value);
  }
  if (type.kind == Kind::decimal) {
    const auto number = Decimal::try_parse(text);
    if (number) store(*number, value);
    return number.has_value();
  }
  const auto number = whole_number(text);
  return number && store_integer(*number, type, value);
}

std::string why_not_a_number(std::string_view text, const std::string& plain, const Schema& type, DecimalMark mark) {
  if (plain.empty() && has_two_readings(text)) {
    return "could be a fraction or have a thousands mark; say which with .decimal_mark('.') or .decimal_mark(',')";
  }
  if (plain.empty() && !without_marks(text, DecimalMark::unknown).empty()) {
    return fmt::format("is not a number with .decimal_mark('{}')", mark == DecimalMark::comma ? ',' : '.');
  }
  if (type.kind == Kind::floating) return Decimal::try_parse(plain) ? "is out of range" : "is not a number";
  if (type.kind == Kind::decimal) return fmt::format("is not a decimal number of up to {} digits", Decimal::max_digits);
  if (!whole_number(plain)) return "is not an integer";
  return with_integer_type(type, []<class T>(T) {
    return fmt::format("is outside the field's range, {} to {}", std::numeric_limits<T>::min(),
                       std::numeric_limits<T>::max());
  });
}

}  // namespace

bool ScalarParser::parse_other(std::string_view text, const Schema& type, void* value, DecimalMark mark) {
  switch (type.kind) {
    case Kind::floating:
    case Kind::decimal: return parse_number(text, type, value, mark);
    case Kind::timestamp: {
      const char* problem = times_.parse(trimmed(text), *static_cast<Timestamp*>(value));
      return problem == nullptr || fail(text, problem);
    }
    case Kind::boolean: return parse_boolean(trimmed(text), value);
    case Kind::enumeration: return parse_enumerator(trimmed(text), type, value);
    case Kind::optional: return parse_optional(text, type, value, mark);
    default: return means_null(trimmed(text)) || fail(text, "is not null");
  }
}

bool ScalarParser::parse_optional(std::string_view text, const Schema& type, void* value, DecimalMark mark) {
  const Schema& held = type.without_optional();
  if (held.kind != Kind::text && means_null(trimmed(text)) && find_enumerator(trimmed(text), held) == nullptr) {
    type.clear(value);
    return true;
  }
  return parse(text, type.element(), type.engage(value), mark);
}

bool ScalarParser::parse_number(std::string_view text, const Schema& type, void* value, DecimalMark mark) {
  text = trimmed(text);
  const bool point_is_decimal = mark == DecimalMark::point || mark == DecimalMark::likely_point;
  if (point_is_decimal && read_plain_number(text, type, value)) return true;
  const std::string plain = without_marks(text, mark);
  return read_plain_number(plain, type, value) || fail(text, why_not_a_number(text, plain, type, mark));
}

bool ScalarParser::parse_boolean(std::string_view text, void* value) {
  const bool truth = is_one_of(text, {"true", "1", "yes", "t", "y"});
  store(truth, value);
  return truth || is_one_of(text, {"false", "0", "no", "f", "n"}) || fail(text, "is not true or false");
}

bool ScalarParser::parse_enumerator(std::string_view text, const Schema& type, void* value) {
  if (const auto* enumerator = find_enumerator(text, type)) return store_integer(enumerator->value, type, value);
  // A value without a name, such as a set of flags, is written as its number.
  if (read_plain_number(text, type, value)) return true;
  std::vector<std::string_view> names;
  names.reserve(type.enumerators.size());
  for (const auto& enumerator : type.enumerators) names.push_back(enumerator.name);
  return fail(text, fmt::format("is not one of {}", fmt::join(names, ", ")));
}

bool ScalarParser::fail(std::string_view text, std::string_view problem) {
  cause_ = trimmed(text).empty() ? "is empty; to allow that, make the field a std::optional"
                                 : fmt::format("{} {}", excerpt(text), problem);
  return false;
}

}  // namespace flow::formats
