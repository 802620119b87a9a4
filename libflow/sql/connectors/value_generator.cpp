#include "libflow/sql/connectors/value_generator.hpp"

#include <cmath>

#include "libflow/sql/data/calendar.hpp"
#include "libflow/sql/data/map_entries.hpp"
#include "libflow/sql/data/numbers.hpp"
#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/functions/call.hpp"

namespace flow::sql {
namespace {

__extension__ using Unsigned128 = unsigned __int128;

constexpr Int longest = 1 << 20;

std::string part_prefix(const std::string& prefix, const Type& type, std::size_t index) {
  if (type.id == TypeId::row) return prefix + '.' + type.fields[index].name;
  return prefix + (type.id == TypeId::array ? ".element" : std::array{".key", ".value"}[index]);
}

double share_of(std::uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

Int128 between(Int128 least, Int128 most, std::uint64_t bits) {
  const Unsigned128 count = static_cast<Unsigned128>(most) - static_cast<Unsigned128>(least) + 1;
  const Unsigned128 step = count >> 64 == 0 ? count * bits >> 64 : (Unsigned128{scramble(bits)} << 64 | bits) % count;
  return static_cast<Int128>(static_cast<Unsigned128>(least) + step);
}

std::optional<Decimal> decimal_option(const TableOptions& options, const std::string& key) {
  const std::optional<std::string> text = options.text(key);
  const std::optional<Decimal> number = text ? Decimal::try_parse(*text) : std::nullopt;
  if (text && !number) options.refuse(key, "is not a number");
  return number;
}

}  // namespace

ValueGenerator::ValueGenerator(const std::string& prefix, Type type, const TableOptions& options)
    : type_(std::move(type)),
      seed_(hash_text(prefix + options.text("seed").value_or(""))),
      null_rate_(decimal_option(options, prefix + ".null-rate").value_or(0).to_double()),
      varies_in_length_(options.flag(prefix + ".var-len")),
      most_past_(options.duration(prefix + ".max-past").value_or(Duration(0)).count()) {
  if (null_rate_ < 0 || null_rate_ > 1) options.refuse(prefix + ".null-rate", "is not from 0 to 1");
  const Int limit = !type_.is_nested() && type_.precision > 0 ? std::min<Int>(type_.precision, longest) : longest;
  length_ = options.number(prefix + ".length", 0, limit)
                .value_or(limit < longest ? limit : std::array{100, 3}[type_.is_nested() ? 1 : 0]);
  for (std::size_t index = 0; index < type_.fields.size(); ++index)
    parts_.emplace_back(part_prefix(prefix, type_, index), type_.part(index), options);
  if (options.choice(prefix + ".kind", {"random", "sequence"}) == "random") {
    read_bounds(prefix, options);
    return;
  }
  if (!type_.is_number() && type_.id != TypeId::string) options.refuse(prefix + ".kind", "needs a number or a STRING");
  const Int highest = type_.id == TypeId::decimal
                          ? static_cast<Int>(Decimal::power_of_ten(std::min(type_.precision - type_.scale, 18))) - 1
                          : highest_of(type_);
  const std::optional<Int> start = options.number(prefix + ".start", -highest, highest);
  const std::optional<Int> end = options.number(prefix + ".end", start.value_or(0), highest);
  if (!start || !end) options.refuse(prefix + ".kind", "needs '" + prefix + ".start' and '" + prefix + ".end'");
  least_ = *start;
  count_ = static_cast<std::uint64_t>(*end - least_ + 1);
}

void ValueGenerator::read_bounds(const std::string& prefix, const TableOptions& options) {
  const std::string least = prefix + ".min";
  const std::string most = prefix + ".max";
  if (type_.storage() == Storage::floating) {
    least_floating_ = decimal_option(options, least).value_or(0).to_double();
    const std::optional<Decimal> highest = decimal_option(options, most);
    most_floating_ = highest ? highest->to_double() : std::numeric_limits<float>::max();
  } else if (type_.id == TypeId::decimal) {
    const auto bound = [&](const std::string& key, Int128 otherwise) {
      const std::optional<Decimal> given = decimal_option(options, key);
      return given ? DecimalRange(type_).from(*given).value_or(otherwise) : otherwise;
    };
    least_ = bound(least, 0);
    most_ = bound(most, Decimal::power_of_ten(type_.precision) - 1);
  } else {
    const Int highest = type_.id == TypeId::boolean ? 1 : highest_of(type_.is_integer() ? type_ : Type::integer());
    const Int lowest = type_.is_integer() ? -highest - 1 : 0;
    least_ = options.number(least, lowest, highest).value_or(lowest);
    most_ = options.number(most, lowest, highest).value_or(highest);
  }
  if (least_ > most_ || least_floating_ > most_floating_) options.refuse(most, "is below '" + least + "'");
}

void ValueGenerator::add_options(const std::string& prefix, const Type& type, std::vector<std::string>& keys) {
  std::vector<const char*> names = {".kind", ".null-rate"};
  if (type.is_number() || type.id == TypeId::string) names.insert(names.end(), {".start", ".end"});
  if (type.is_number() || type.is_interval()) names.insert(names.end(), {".min", ".max"});
  if (type.storage() == Storage::text && type.id != TypeId::row) names.insert(names.end(), {".length", ".var-len"});
  if (type.is_timestamp()) names.push_back(".max-past");
  for (const char* name : names) keys.push_back(prefix + name);
  for (std::size_t index = 0; index < type.fields.size(); ++index)
    add_options(part_prefix(prefix, type, index), type.part(index), keys);
}

void ValueGenerator::append(std::uint64_t first, std::uint64_t end, Timestamp now, const TimeZone& zone,
                            Column& column) const {
  const Moments moments{now.millis(), Moment{now.millis()}.to_local(zone).millis};
  std::string text;
  for (std::uint64_t row = first; row < end; ++row) column.push_view(make(row, moments, text));
}

ValueView ValueGenerator::make(std::uint64_t row, Moments now, std::string& text) const {
  const std::uint64_t bits = scramble(seed_ + row * 0x9E3779B97F4A7C15);
  if (null_rate_ > 0 && share_of(scramble(~bits)) < null_rate_) return {};
  if (count_) return in_sequence(static_cast<Int>(least_ + row % *count_), text);
  switch (type_.storage()) {
    case Storage::wide: return between(least_, most_, bits);
    case Storage::text: return make_text(bits, now, text);
    case Storage::floating: {
      const double number = std::lerp(least_floating_, most_floating_, share_of(bits));
      return type_.id == TypeId::real ? static_cast<float>(number) : number;
    }
    case Storage::integer: break;
  }
  return type_.id >= TypeId::date && !type_.is_interval() ? make_time(bits, now)
                                                          : static_cast<Int>(between(least_, most_, bits));
}

ValueView ValueGenerator::in_sequence(Int number, std::string& text) const {
  switch (type_.storage()) {
    case Storage::integer: return number;
    case Storage::floating: return static_cast<double>(number);
    case Storage::wide: return number * Decimal::power_of_ten(type_.scale);
    case Storage::text: break;
  }
  return Text(text = std::to_string(number));
}

ValueView ValueGenerator::make_time(std::uint64_t bits, Moments now) const {
  const Moment moment{(type_.id == TypeId::timestamp_ltz ? now.instant : now.local) -
                      static_cast<Int>(between(0, most_past_, bits))};
  if (type_.id == TypeId::date) return moment.days();
  if (type_.id == TypeId::time) return Moment{moment.millis_of_day()}.ticks(std::min(type_.precision, 3)).value_or(0);
  return moment.ticks(type_.precision).value_or(0);
}

ValueView ValueGenerator::make_text(std::uint64_t bits, Moments now, std::string& text) const {
  const auto length =
      static_cast<std::size_t>(varies_in_length_ && length_ > 0 ? between(1, length_, scramble(bits)) : length_);
  if (!type_.is_nested()) {
    text.resize(length);
    std::uint64_t digits = 0;
    for (std::size_t index = 0; index < length; ++index, digits >>= 4) {
      if (index % 16 == 0) digits = scramble(bits + index + 1);
      text[index] = "0123456789abcdef"[digits & 15];
    }
    return Text(text);
  }
  text.clear();
  std::string part;
  for (std::size_t index = 0; index < parts_.size() * (type_.id == TypeId::row ? 1 : length); ++index) {
    encode_view(parts_[index % parts_.size()].make(bits + index, now, part), text);
    check_text_size(text.size());
  }
  return Text(type_.id == TypeId::map ? text = without_repeated_keys(text) : text);
}

}  // namespace flow::sql
