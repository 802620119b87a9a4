#include <bit>
#include <cmath>

#include "libflow/sql/data/row_encoding.hpp"

namespace flow::sql {
namespace {

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

void append_word(std::uint64_t word, std::string& out) {
  word = std::byteswap(word);
  out.append(reinterpret_cast<const char*>(&word), sizeof word);
}

void append_key(std::monostate, const Type&, std::string&) {}
void append_key(Int value, const Type&, std::string& out) {
  append_word(static_cast<std::uint64_t>(value) ^ sign_bit, out);
}

void append_key(Int128 value, const Type& type, std::string& out) {
  append_key(static_cast<Int>(value >> 64), type, out);
  append_word(static_cast<std::uint64_t>(value), out);
}

/// NaN sorts after everything else.
void append_key(double value, const Type&, std::string& out) {
  if (std::isnan(value)) return append_word(~std::uint64_t{0}, out);
  const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);
  append_word((bits & sign_bit) != 0 ? ~bits : bits | sign_bit, out);
}

/// Ends in two zeros, which sort before whatever a longer value goes on with.
void append_key(Text value, const Type& type, std::string& out) {
  if (type.is_nested()) {
    RowReader parts(value);
    for (std::size_t index = 0; !parts.at_end(); ++index) {
      const Type& part = type.part(index % type.fields.size());
      encode_sort_key(parts.read_view(part.storage()), part, {}, out);
    }
  } else {
    for (std::size_t zero = value.find('\0'); zero != Text::npos; zero = value.find('\0')) {
      out.append(value.substr(0, zero + 1)) += '\1';
      value.remove_prefix(zero + 1);
    }
    out += value;
  }
  out.append(2, '\0');
}

}  // namespace

void encode_sort_key(const ValueView& value, const Type& type, SortOrder order, std::string& out) {
  if (is_null(value)) {
    out += order.nulls_first ? '\1' : '\3';
    return;
  }
  out += '\2';
  const std::size_t start = out.size();
  std::visit([&](auto held) { append_key(held, type, out); }, value);
  if (!order.descending) return;
  for (char& byte : std::span(out).subspan(start)) byte = static_cast<char>(~byte);
}

void encode_sort_key(const Column& column, std::uint32_t row, const Type& type, SortOrder order, std::string& out) {
  encode_sort_key(column.view(row), type, order, out);
}

}  // namespace flow::sql
