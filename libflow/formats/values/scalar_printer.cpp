#include "libflow/formats/values/scalar_printer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "libflow/formats/values/stored_numbers.hpp"

namespace flow::formats {
namespace {

template <class Number>
void append_number(Number number, std::string& out) {
  std::array<char, 32> digits;
  const char* end = std::to_chars(digits.begin(), digits.end(), number).ptr;
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

void append_integer(const Schema& type, const void* value, std::string& out) {
  with_integer_type(type, [&]<class T>(T) { append_number(load<T>(value), out); });
}

}  // namespace

void ScalarPrinter::append(const Schema& type, const void* value, std::string& out) {
  using Kind = Schema::Kind;
  switch (type.kind) {
    case Kind::integer: append_integer(type, value, out); break;
    case Kind::boolean: out += load<bool>(value) ? "true" : "false"; break;
    case Kind::decimal: load<Decimal>(value).append_to(out); break;
    case Kind::enumeration: append_enumerator(type, value, out); break;
    case Kind::floating:
      if (type.bytes == sizeof(float)) {
        append_floating(load<float>(value), out);
      } else {
        append_floating(load<double>(value), out);
      }
      break;
    case Kind::timestamp:
      append_quote(out);
      times_.append(load<Timestamp>(value), out);
      append_quote(out);
      break;
    default: break;
  }
}

template <class Floating>
void ScalarPrinter::append_floating(Floating number, std::string& out) const {
  if (std::isfinite(number)) {
    append_number(number, out);
  } else if (std::isnan(number)) {
    append_word("NaN", out);
  } else {
    append_word(number > 0 ? "Infinity" : "-Infinity", out);
  }
}

void ScalarPrinter::append_enumerator(const Schema& type, const void* value, std::string& out) const {
  const auto named = std::ranges::find(type.enumerators, load_integer(type, value), &Schema::Enumerator::value);
  if (named == type.enumerators.end()) {
    append_integer(type, value, out);
  } else {
    append_word(named->name, out);
  }
}

void ScalarPrinter::append_quote(std::string& out) const {
  if (quotes_words_) out += '"';
}

void ScalarPrinter::append_word(std::string_view word, std::string& out) const {
  append_quote(out);
  out += word;
  append_quote(out);
}

}  // namespace flow::formats
