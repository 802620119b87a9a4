#include "libflow/formats/json/json_encoder.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include "libflow/formats/bytes/byte_set.hpp"
#include "libflow/formats/values/utf8.hpp"

namespace flow::formats {
namespace {

using Kind = Schema::Kind;

constexpr ByteSet needs_a_look([](unsigned char byte) {
  return byte < 0x20 || byte >= 0x80 || byte == '"' || byte == '\\';
});

void append_escaped(char ascii, std::string& out) {
  switch (ascii) {
    case '"': out += "\\\""; break;
    case '\\': out += "\\\\"; break;
    case '\n': out += "\\n"; break;
    case '\r': out += "\\r"; break;
    case '\t': out += "\\t"; break;
    default: out += ascii < 0x20 ? fmt::format("\\u{:04x}", static_cast<int>(ascii)) : std::string(1, ascii);
  }
}

void append_with_escapes(std::string_view utf8, std::string& out) {
  for (const char byte : utf8) {
    if (static_cast<unsigned char>(byte) < 0x80) {
      append_escaped(byte, out);
    } else {
      out += byte;
    }
  }
}

void append_text(const void* value, std::string& out) {
  append_json_string(*static_cast<const std::string*>(value), out);
}

}  // namespace

void append_json_string(std::string_view text, std::string& out) {
  out += '"';
  if (!needs_a_look.any_in(text)) {
    out += text;
  } else if (simdjson::validate_utf8(text)) {
    append_with_escapes(text, out);
  } else {
    append_with_escapes(as_valid_utf8(text), out);
  }
  out += '"';
}

void close_json_with(char bracket, std::string& out) {
  if (out.back() == ',') out.pop_back();
  out += bracket;
}

void JsonEncoder::append(const Schema& type, const void* value, std::string& out) {
  switch (type.kind) {
    case Kind::null: out += "null"; break;
    case Kind::text: append_text(value, out); break;
    case Kind::optional:
      if (const void* held = type.value_if_any(value)) {
        append(type.element(), held, out);
      } else {
        out += "null";
      }
      break;
    case Kind::structure:
    case Kind::tuple: append_fields(type, value, out); break;
    case Kind::list:
    case Kind::map: append_elements(type, value, out); break;
    default: scalars_.append(type, value, out);
  }
}

void JsonEncoder::append_fields(const Schema& type, const void* value, std::string& out) {
  const bool named = type.kind == Kind::structure;
  out += named ? '{' : '[';
  for (const auto& field : type.fields) {
    if (named) ((out += '"').append(field.name) += '"') += ':';
    append(field.type(), field.in(value), out);
    out += ',';
  }
  close_json_with(named ? '}' : ']', out);
}

void JsonEncoder::append_elements(const Schema& type, const void* items, std::string& out) {
  const bool keyed = type.kind == Kind::map;
  const Schema& element = type.element();
  const auto append_element = [&](const void* item) {
    if (keyed) {
      append_text(element.fields[0].in(item), out);
      append(element.fields[1].type(), element.fields[1].in(item), out += ':');
    } else {
      append(element, item, out);
    }
    out += ',';
  };
  out += keyed ? '{' : '[';
  type.for_each(items, std::cref(append_element));
  close_json_with(keyed ? '}' : ']', out);
}

}  // namespace flow::formats
