#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libflow/formats/bytes/byte_vector.hpp"
#include "libflow/formats/json/json_syntax.hpp"
#include "libflow/formats/raw_record.hpp"

namespace flow::formats {

/// What stood around the values in a flat object that simdjson has accepted. Most lines of a file differ from the one
/// before only in their values, and such a line needs no parser: it is valid if those are.
struct LinePattern {
  struct Slot {
    /// From the end of the previous value, or the start of the line.
    std::string before;
    /// Empty if no field wants the value.
    std::optional<std::size_t> field;
  };

  /// Hands `take` each wanted value with its field. Returns false, perhaps after some, if `take` does, if the line has
  /// another shape, or if a value is invalid or has an escape. `line` lies in a `FileWindow`.
  [[gnu::always_inline]] bool match(std::string_view line, auto take) const {
    for (const Slot& slot : slots) {
      if (!line.starts_with(slot.before)) return false;
      line.remove_prefix(slot.before.size());
      RawValue value;
      if (!(line.starts_with('"') ? take_string(line, value) : take_literal(line, value))) return false;
      if (slot.field && !take(*slot.field, value)) return false;
    }
    return !slots.empty() && line == tail;
  }

  std::vector<Slot> slots;
  std::string tail;
  /// The fields that it has no key for.
  std::vector<std::size_t> absent;

 private:
  /// The size of the text if no byte from `from` on passes `test`.
  [[gnu::always_inline]] static std::size_t find(std::string_view text, std::size_t from, auto test) {
    for (; from < text.size(); from += sizeof(ByteVector)) {
      if (const std::uint64_t found = bytes_where(&text[from], test))
        return std::min(from + static_cast<std::size_t>(std::countr_zero(found)), text.size());
    }
    return text.size();
  }

  [[gnu::always_inline]] static bool take_string(std::string_view& rest, RawValue& value) {
    const auto ends_text = [](ByteVector bytes) { return (bytes == '"') | (bytes == '\\') | ((bytes & ~0x1F) == 0); };
    std::size_t end = find(rest, 1, [&](ByteVector bytes) { return ends_text(bytes) | (bytes < 0); });
    if (end < rest.size() && static_cast<signed char>(rest[end]) < 0) [[unlikely]] {
      end = find(rest, end, ends_text);
      if (!simdjson::validate_utf8(rest.substr(0, end))) return false;
    }
    if (end == rest.size() || rest[end] != '"') return false;
    value = {{rest.data() + 1, end - 1}, RawValue::Shape::quoted};
    rest.remove_prefix(end + 1);
    return true;
  }

  [[gnu::always_inline]] static bool take_literal(std::string_view& rest, RawValue& value) {
    const std::size_t digits = find(rest, 0, [](ByteVector bytes) { return (bytes < '0') | (bytes > '9'); });
    const std::size_t end =
        find(rest, 0, [](ByteVector bytes) { return (bytes == ',') | (bytes == '}') | (bytes <= ' '); });
    value = {rest.substr(0, end), rest.starts_with('n') ? RawValue::Shape::null : RawValue::Shape::bare};
    const bool is_plain_integer = end > 0 && digits == end && rest.front() != '0';
    rest.remove_prefix(end);
    return is_plain_integer || is_json_literal(value.text);
  }
};

}  // namespace flow::formats
