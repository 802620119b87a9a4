// The part of `JsonDecoder` that learns a `LinePattern`, and reads lines by it.

#include <algorithm>

#include "libflow/formats/json/json_walk.hpp"

namespace flow::formats {
namespace {

/// To learn is to parse a line once more, which must stay rare in a file whose lines have many shapes.
constexpr int misses_between_lessons = 64;

}  // namespace

bool JsonDecoder::decode_line(std::string_view line, void* value) {
  if (is_raw_) {
    raw_fields_.assign(root_.type().fields.size(), {});
    const auto keep = [this](std::size_t field, RawValue found) {
      raw_fields_[field] = found;
      return true;
    };
    if (pattern_.match(line, keep)) return static_cast<RawRecord*>(value)->take(raw_fields_, fault_);
  } else if (read_by_pattern(line, value)) {
    return true;
  }
  // Whatever is wrong with the line, the parser finds it again, and has the words for it.
  if (!(is_raw_ ? parse_raw_line(line, *static_cast<RawRecord*>(value)) : parse_line(line, value))) return false;
  if (misses_++ % misses_between_lessons == 0) learn_pattern(line);
  return true;
}

[[gnu::always_inline]] inline bool JsonDecoder::read_by_pattern(std::string_view line, void* value) {
  const auto& fields = root_.type().fields;
  const auto store = [&](std::size_t field, RawValue found) __attribute__((always_inline)) {
    return read_scalar(found, root_.part(field), fields[field].in(value));
  };
  return pattern_.match(line, store) && std::ranges::all_of(pattern_.absent, [&](std::size_t field) {
           return read_null(fields[field].type(), fields[field].in(value));
         });
}

void JsonDecoder::learn_pattern(std::string_view line) {
  if (!line.starts_with('{') || root_.type().kind != Schema::Kind::structure) return;
  LinePattern learned;
  std::vector<bool> has_key(root_.type().fields.size());
  const char* passed = line.data();
  const auto add_slot = [&](ondemand::field& member) {
    const JsonBinding::Key* key = take_key(member, root_, learned.slots.size());
    const std::string_view token = trimmed(member.value().raw_json_token());
    if (key == nullptr || token.starts_with('{') || token.starts_with('[') || key->found.fields.size() > 1)
      return false;
    const bool binds_loosely = !is_raw_ && key->found.match != Match::none;
    const std::optional<std::size_t> field = binds_loosely ? key->found.fields.front() : key->sure_field;
    // Which of two keys for one field counts is for the parser's path to say.
    if (field && has_key[*field]) return false;
    if (field) has_key[*field] = true;
    learned.slots.push_back({{std::exchange(passed, token.end()), token.begin()}, field});
    return skip(member.value());
  };
  if (!parse_object(line, [&](Json& json) { return for_each_member(json, add_slot); })) return;
  learned.tail = {passed, line.end()};
  for (std::size_t field = 0; field < has_key.size(); ++field) {
    if (!has_key[field]) learned.absent.push_back(field);
  }
  pattern_ = std::move(learned);
}

}  // namespace flow::formats
