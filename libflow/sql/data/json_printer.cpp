#include "libflow/sql/data/json_printer.hpp"

#include <cmath>

#include "libflow/error.hpp"
#include "libflow/formats/json/json_encoder.hpp"
#include "libflow/sql/data/base64.hpp"
#include "libflow/sql/data/row_encoding.hpp"

namespace flow::sql {
namespace {

void append_scientific(Decimal value, std::string& out) {
  const std::string all = Decimal::from_parts(value.coefficient(), 0).to_string();
  Text digits = Text(all).substr(value < 0 ? 1 : 0);
  const Int exponent = std::ssize(digits) - 1 - value.scale();
  digits = digits.substr(0, digits.find_last_not_of('0') + 1);
  if (digits.empty() || (exponent < std::ssize(digits) && exponent >= -6)) return value.normalized().append_to(out);
  (out += value < 0 ? "-" : "") += digits.front();
  if (digits.size() > 1) (out += '.') += digits.substr(1);
  append_number(exponent, out += exponent < 0 ? "E" : "E+");
}

}  // namespace

void JsonPrinter::append(const ValueView& value, const Type& type, std::string& out) {
  if (is_null(value)) {
    out += "null";
  } else if (type.id == TypeId::string) {
    formats::append_json_string(std::get<Text>(value), out);
  } else if (type.is_nested()) {
    append_nested(std::get<Text>(value), type, out);
  } else {
    const double* const number = std::get_if<double>(&value);
    const bool is_literal = number != nullptr ? std::isfinite(*number) : type.id < TypeId::string || type.is_interval();
    if (!is_literal) out += '"';
    append_plain(value, type, out);
    if (!is_literal) out += '"';
  }
}

void JsonPrinter::append_plain(const ValueView& value, const Type& type, std::string& out) {
  if (type.is_integer() || type.is_interval()) return append_number(std::get<Int>(value), out);
  if (type.is_timestamp() || type.id == TypeId::time) {
    return values_.append_for_file(std::get<Int>(value), type, out, spelling_.iso_timestamps ? 'T' : ' ');
  }
  if (type.id == TypeId::decimal && spelling_.scientific_decimals) {
    append_scientific(Decimal::from_parts(std::get<Int128>(value), type.scale), out);
  } else if (type.id == TypeId::boolean) {
    out += std::get<Int>(value) != 0 ? "true" : "false";
  } else if (type.id == TypeId::binary) {
    out += to_base64(std::get<Text>(value));
  } else {
    values_.append(value, type, out);
  }
}

void JsonPrinter::append_member(Text key, const ValueView& value, const Type& type, std::string& out) {
  if (spelling_.omits_null_fields && is_null(value)) return;
  append(value, type, out += key);
  out += ',';
}

std::string JsonPrinter::key_for(Text name) {
  std::string key;
  formats::append_json_string(name, key);
  return key += ':';
}

void JsonPrinter::append_nested(Text value, const Type& type, std::string& out) {
  out += type.id == TypeId::array ? '[' : '{';
  RowReader parts(value);
  for (std::size_t index = 0; !parts.at_end(); ++index) {
    const Field& field = type.fields[type.id == TypeId::row ? index : 0];
    const ValueView part = parts.read_view(field.type.storage());
    if (type.id == TypeId::row) {
      append_member(key_for(field.name), part, field.type, out);
    } else if (type.id == TypeId::map) {
      append_entry(part, parts.read_view(type.part(1).storage()), type, out);
    } else {
      append(part, field.type, out);
      out += ',';
    }
  }
  formats::close_json_with(type.id == TypeId::array ? ']' : '}', out);
}

void JsonPrinter::append_entry(const ValueView& key, const ValueView& value, const Type& map, std::string& out) {
  if (is_null(key) && spelling_.drops_null_keys) return;
  if (is_null(key) && !spelling_.null_key) {
    throw Error("JSON cannot hold a map's NULL key\n  Set 'json.map-null-key.mode' to 'DROP' or 'LITERAL'.");
  }
  std::string name = is_null(key) ? *spelling_.null_key : "";
  if (!is_null(key)) values_.append(key, map.part(0), name);
  append(value, map.part(1), out += key_for(name));
  out += ',';
}

}  // namespace flow::sql
