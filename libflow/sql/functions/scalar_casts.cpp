#include <charconv>
#include <cmath>

#include "libflow/formats/values/ascii.hpp"
#include "libflow/sql/data/numbers.hpp"
#include "libflow/sql/data/time_reader.hpp"
#include "libflow/sql/data/utf8.hpp"
#include "libflow/sql/data/value_printer.hpp"
#include "libflow/sql/functions/call.hpp"
#include "libflow/sql/functions/casts.hpp"

namespace flow::sql {
namespace {

using formats::trimmed;

Text without_plus(Text number) {
  return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

std::optional<Int> within(Int128 value, Int highest) {
  return value <= highest && value >= -highest - 1 ? std::optional(static_cast<Int>(value)) : std::nullopt;
}

std::unique_ptr<Kernel> to_integer(const Type& from, Int highest) {
  if (from.is_integer() || from.id == TypeId::boolean)
    return per_row([=](Int value) { return within(value, highest); });
  if (from.id == TypeId::decimal) {
    return per_row(
        [=, unit = Decimal::power_of_ten(from.scale)](Int128 value) { return within(value / unit, highest); });
  }
  if (from.is_number()) {
    return per_row([=](double value) {
      return std::abs(value) < 1e19 ? within(static_cast<Int128>(value), highest) : std::nullopt;
    });
  }
  if (from.id != TypeId::string) return nullptr;
  return per_row([=](Text text) -> std::optional<Int> {
    text = without_plus(trimmed(text));
    Int value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    const bool has_only_fraction_left =
        end == text.end() || (*end == '.' && std::all_of(end + 1, text.end(), formats::is_digit));
    const bool starts_with_point = text.size() > 1 && text.front() == '.';
    return (error == std::errc() || starts_with_point) && has_only_fraction_left ? within(value, highest)
                                                                                 : std::nullopt;
  });
}

std::unique_ptr<Kernel> to_decimal(const Type& from, DecimalRange range) {
  if (from.is_integer() || from.id == TypeId::boolean) return per_row([=](Int value) { return range.from(value, 0); });
  if (from.id == TypeId::decimal)
    return per_row([=, scale = from.scale](Int128 value) { return range.from(value, scale); });
  if (from.is_number()) return per_row([=](double value) { return range.from(value); });
  if (from.id != TypeId::string) return nullptr;
  return per_row([=](Text text) { return range.parse(trimmed(text)); });
}

std::unique_ptr<Kernel> to_floating(const Type& from, bool is_float) {
  const auto fit = [=](double value) { return is_float ? static_cast<float>(value) : value; };
  if (from.is_integer() || from.id == TypeId::boolean)
    return per_row([=](Int value) { return fit(static_cast<double>(value)); });
  if (from.id == TypeId::decimal) {
    return per_row(
        [=, scale = from.scale](Int128 value) { return fit(Decimal::from_parts(value, scale).to_double()); });
  }
  if (from.is_number()) return per_row([=](double value) { return fit(value); });
  if (from.id != TypeId::string) return nullptr;
  return per_row([=](Text text) {
    text = without_plus(trimmed(text));
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(fit(value)) : std::nullopt;
  });
}

std::unique_ptr<Kernel> to_boolean(const Type& from) {
  if (from.is_integer()) return per_row([](Int value) { return value != 0; });
  if (from.id != TypeId::string) return nullptr;
  return per_row([](Text text) -> std::optional<bool> {
    const auto is = [=](Text word) { return formats::equal_ignoring_case(text, word); };
    if (is("true") || is("t") || is("yes") || is("y") || is("1")) return true;
    if (is("false") || is("f") || is("no") || is("n") || is("0")) return false;
    return std::nullopt;
  });
}

/// Cuts and pads to the type's length.
std::unique_ptr<Kernel> to_text(const Type& from, const Type& to) {
  const bool is_string = to.id == TypeId::string;
  if (!is_string && from.id != TypeId::string && from.id != TypeId::binary) return nullptr;
  if (to.padded) check_text_size(to.precision);
  return per_row([=, printer = std::optional<ValuePrinter>()](Frame& frame) mutable {
    if (!printer) printer.emplace(frame.zone());
    std::string& text = frame.text();
    printer->append(frame.view(0), from, text);
    if (is_string && from.id == TypeId::binary) text = as_valid_utf8(text);
    if (const auto length = static_cast<std::size_t>(to.precision); length > 0) {
      text.resize(is_string ? first_characters(text, to.precision).size() : std::min(text.size(), length));
      if (to.padded) text.append(length - (is_string ? count_characters(text) : text.size()), is_string ? ' ' : '\0');
    }
    return &std::as_const(text);
  });
}

std::unique_ptr<Kernel> to_temporal(const Type& from, const Type& to) {
  if (from.id == TypeId::string) {
    return per_row([=, reader = std::optional<TimeReader>()](Frame& frame, Text text) mutable {
      if (!reader) reader.emplace(to, frame.zone());
      return reader->read(text);
    });
  }
  const bool is_temporal = from.id >= TypeId::date && from.id <= TypeId::timestamp_ltz;
  if (!is_temporal || (from.id != to.id && !from.is_timestamp() && !to.is_timestamp())) return nullptr;
  return per_row([source = from.id, ticks = from.ticks_per_milli(), target = to.id, precision = to.precision](
                     Frame& frame, Int value) -> std::optional<Int> {
    Moment moment = source == TypeId::date ? Moment{value * millis_per_day} : Moment::of(value, ticks);
    if (source == TypeId::timestamp_ltz && target != source) moment = moment.to_local(frame.zone());
    if (target == TypeId::timestamp_ltz && target != source) moment = moment.to_instant(frame.zone());
    if (target == TypeId::date) return moment.days();
    if (target == TypeId::time) return Moment{moment.millis_of_day()}.ticks(std::min(precision, 3));
    return moment.ticks(precision);
  });
}

}  // namespace

std::unique_ptr<Kernel> scalar_cast_kernel(const Type& from, const Type& to) {
  switch (to.id) {
    case TypeId::boolean: return to_boolean(from);
    case TypeId::decimal: return to_decimal(from, DecimalRange(to));
    case TypeId::real:
    case TypeId::double_precision: return to_floating(from, to.id == TypeId::real);
    case TypeId::string:
    case TypeId::binary: return to_text(from, to);
    case TypeId::date:
    case TypeId::time:
    case TypeId::timestamp:
    case TypeId::timestamp_ltz: return to_temporal(from, to);
    default: return to.is_integer() ? to_integer(from, highest_of(to)) : nullptr;
  }
}

}  // namespace flow::sql
