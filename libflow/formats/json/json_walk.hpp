#pragma once

// The parts of `JsonDecoder` that are inlined wherever it walks a text.

#include "libflow/formats/bytes/file_window.hpp"
#include "libflow/formats/json/json_decoder.hpp"
#include "libflow/formats/json/json_syntax.hpp"

namespace flow::formats {

namespace ondemand = simdjson::ondemand;

static_assert(FileWindow::padding >= simdjson::SIMDJSON_PADDING);

template <class Read>
bool JsonDecoder::parse(std::string_view padded_text, Read read_root) {
  has_escapes_ = padded_text.contains('\\');
  is_malformed_ = false;
  matches_.clear();
  loose_faults_.clear();
  ondemand::document document;
  Json root;
  if (!check(parser_.iterate(padded_text, padded_text.size() + FileWindow::padding).get(document))) return false;
  if (!check(document.get_value().get(root)) || !read_root(root)) {
    const char* at = nullptr;
    if (is_malformed_ && document.current_location().get(at) == simdjson::SUCCESS) point_at(at, padded_text);
    return false;
  }
  return document.current_location().error() == simdjson::OUT_OF_BOUNDS || malformed(simdjson::TRAILING_CONTENT);
}

template <class Visit>
bool JsonDecoder::for_each_member(Json& json, Visit visit) {
  ondemand::object object;
  if (!check(++depth_ > max_json_depth ? simdjson::DEPTH_ERROR : json.get_object().get(object))) return false;
  for (auto member : object) {
    if (!check(member.error()) || !visit(member.value_unsafe())) return false;
  }
  --depth_;
  return true;
}

template <class Visit>
bool JsonDecoder::for_each_element(Json& json, Visit visit) {
  ondemand::array array;
  if (!check(++depth_ > max_json_depth ? simdjson::DEPTH_ERROR : json.get_array().get(array))) return false;
  for (auto element : array) {
    if (!check(element.error()) || !visit(element.value_unsafe())) return false;
  }
  --depth_;
  return true;
}

template <class Read>
bool JsonDecoder::parse_object(std::string_view line, Read read_root) {
  text_ = line;
  depth_ = 0;
  return parse(line, read_root);
}

template <class Read>
bool JsonDecoder::parse_any(std::string_view text, Read read_root) {
  // Within brackets, a bare scalar is a value like any other to simdjson.
  padded_copy_.assign(1, '[').append(text).append("]").append(FileWindow::padding, ' ');
  text_ = text;
  depth_ = -1;
  return parse({padded_copy_.data(), text.size() + 2}, [&](Json& brackets) {
    int count = 0;
    const auto read_first = [&](Json& json) {
      return ++count == 1 ? read_root(json) : malformed(simdjson::TRAILING_CONTENT);
    };
    return for_each_element(brackets, read_first) && (count == 1 || malformed(simdjson::EMPTY));
  });
}

// The path of a scalar member is inlined into the loop over its object, so that simdjson's cursors stay in registers.

[[gnu::always_inline]] inline bool JsonDecoder::read_scalar(RawValue found, JsonBinding& binding, void* value) {
  const Schema& type = binding.type();
  if (found.shape == RawValue::Shape::null) return read_null(type, value);
  if (!binding.holds_scalar()) return fail_on_shape(excerpt(found.text), type);
  const DecimalMark mark = found.shape == RawValue::Shape::quoted ? mark_in_strings_ : DecimalMark::point;
  return scalars_.parse(found.text, type, value, mark) || fail(scalars_.cause());
}

[[gnu::always_inline]] inline bool JsonDecoder::take_scalar(Json& json, Type found, RawValue& value) {
  value.shape = found == Type::string ? RawValue::Shape::quoted : RawValue::Shape::bare;
  if (found == Type::null) value.shape = RawValue::Shape::null;
  std::string_view& text = value.text;
  if (found == Type::string && has_escapes_) return check(json.get_string().get(text));
  text = json.raw_json_token();
  while (is_space(text.back())) text.remove_suffix(1);
  if (found != Type::string) return is_json_literal(text) || malformed(simdjson::TAPE_ERROR);
  text = {text.data() + 1, text.size() - 2};
  return check(json.get_raw_json_string().error());
}

[[gnu::always_inline]] inline const JsonBinding::Key* JsonDecoder::take_key(ondemand::field& member,
                                                                            JsonBinding& binding,
                                                                            std::size_t position) {
  const JsonBinding::Key* key = binding.expected_key(position);
  if (key != nullptr && key->is_at(member.key().raw())) return key;
  std::string_view name;
  return check(member.unescaped_key().get(name)) ? &binding.find_key(name, position) : nullptr;
}

}  // namespace flow::formats
