#include "libflow/sql/data/json_splitter.hpp"

#include <algorithm>
#include <ranges>

#include "libflow/formats/json/json_decoder.hpp"
#include "libflow/formats/json/json_encoder.hpp"

namespace flow::sql {

JsonSplitter::JsonSplitter() = default;
JsonSplitter::JsonSplitter(const JsonSplitter&) {}
JsonSplitter::~JsonSplitter() = default;

bool JsonSplitter::split(Text json) {
  static const FileInput no_settings;
  if (!decoder_)
    decoder_ = std::make_unique<formats::JsonDecoder>(schema_of<std::monostate>(), no_settings, TimeZone());
  return decoder_->split(json, whole_, parts_);
}

RawValue JsonSplitter::member(Text name) const {
  if (whole_.shape != RawValue::Shape::object) return {};
  for (const RawMember& each : std::views::reverse(parts_)) {
    if (each.key == name) return each.value;
  }
  return {};
}

void append_compact_json(const RawValue& value, std::string& out) {
  if (value.shape == RawValue::Shape::quoted) return formats::append_json_string(value.text, out);
  const std::size_t start = out.size();
  out.resize(start + value.text.size() + simdjson::SIMDJSON_PADDING);
  std::size_t size = 0;
  // The decoder has checked the text.
  std::ignore = simdjson::minify(value.text.data(), value.text.size(), &out[start], size);
  out.resize(start + size);
}

void SortingJsonPrinter::append(const RawValue& value, std::string& out, std::size_t depth) {
  if (depth == levels_.size()) levels_.emplace_back();
  JsonSplitter& splitter = levels_[depth];
  if (!value.is_container() || !value.text.contains('{') || !splitter.split(value.text))
    return append_compact_json(value, out);
  const bool is_object = value.shape == RawValue::Shape::object;
  std::vector<RawMember> parts(splitter.parts().begin(), splitter.parts().end());
  if (is_object) std::ranges::sort(parts, {}, &RawMember::key);
  out += is_object ? '{' : '[';
  for (const RawMember& part : parts) {
    if (is_object) formats::append_json_string(part.key, out);
    append(part.value, out += is_object ? ":" : "", depth + 1);
    out += ',';
  }
  formats::close_json_with(is_object ? '}' : ']', out);
}

}  // namespace flow::sql
