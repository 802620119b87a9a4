// The part of `JsonDecoder` that leaves values as text.

#include <algorithm>

#include "libflow/formats/json/json_walk.hpp"

namespace flow::formats {

using Shape = RawValue::Shape;

[[gnu::always_inline]] inline bool JsonDecoder::read_raw(Json& json, RawValue& value) {
  Type found = Type::null;
  if (!check(json.type().get(found))) return false;
  if (found == Type::object || found == Type::array) return read_raw_container(json, value);
  return take_scalar(json, found, value);
}

bool JsonDecoder::read_raw_container(Json& json, RawValue& value) {
  const char* const start = json.raw_json_token().data();
  const char* next = nullptr;
  // Something follows any value here, if only the bracket around it.
  if (!skip(json) || !check(json.current_location().get(next))) return false;
  value = {trimmed({start, next}), *start == '{' ? Shape::object : Shape::array};
  return true;
}

/// A key binds only to the field of exactly its name, and the last of its values counts.
bool JsonDecoder::read_raw_fields(Json& json) {
  Type found = Type::null;
  if (!check(json.type().get(found))) return false;
  if (found != Type::object) return skip(json) && fail(excerpt(text_) + " is not a JSON object");
  std::size_t position = 0;
  return for_each_member(json, [&](ondemand::field& member) {
    const JsonBinding::Key* key = take_key(member, root_, position++);
    if (key == nullptr) return false;
    return key->sure_field ? read_raw(member.value(), raw_fields_[*key->sure_field]) : skip(member.value());
  });
}

bool JsonDecoder::parse_raw_line(std::string_view line, RawRecord& record) {
  raw_fields_.assign(root_.type().fields.size(), {});
  const auto read_root = [this](Json& json) { return read_raw_fields(json); };
  return (line.starts_with('{') ? parse_object(line, read_root) : parse_any(line, read_root)) &&
         record.take(raw_fields_, fault_);
}

bool JsonDecoder::split(std::string_view text, RawValue& whole, std::vector<RawMember>& parts) {
  parts.clear();
  return parse_any(text, [&](Json& json) {
    Type found = Type::null;
    if (!check(json.type().get(found))) return false;
    if (found != Type::object && found != Type::array) return read_raw(json, whole);
    whole = {trimmed({padded_copy_.data() + 1, text.size()}), found == Type::object ? Shape::object : Shape::array};
    if (found == Type::array)
      return for_each_element(json, [&](Json& element) { return read_raw(element, parts.emplace_back().value); });
    return for_each_member(json, [&](ondemand::field& member) {
      RawMember& part = parts.emplace_back();
      return check(member.unescaped_key().get(part.key)) && read_raw(member.value(), part.value);
    });
  });
}

}  // namespace flow::formats
