#include "libflow/formats/json/json_decoder.hpp"

#include <fmt/core.h>

#include "libflow/formats/json/json_walk.hpp"
#include "libflow/formats/values/ascii.hpp"

namespace flow::formats {
namespace {

using Kind = Schema::Kind;

void set_null(const Schema& type, void* value) {
  if (type.kind == Kind::optional) type.clear(value);
}

std::string_view expected_for(const Schema& type) {
  if (type.is_scalar()) return "a single value";
  return type.kind == Kind::structure || type.kind == Kind::map ? "an object" : "an array";
}

}  // namespace

JsonDecoder::JsonDecoder(const Schema& type, const FileInput& input, const TimeZone& zone, std::string path)
    : root_(type, input, std::move(path)),
      is_raw_(input.declared.has_value()),
      scalars_(input, zone),
      mark_in_strings_(input.decimal_mark ? stated_mark(*input.decimal_mark) : DecimalMark::likely_point) {}

bool JsonDecoder::parse_line(std::string_view line, void* value) {
  if (!line.starts_with('{')) return decode(line, value);
  return parse_object(line, [&](Json& json) { return read(json, root_, value); });
}

bool JsonDecoder::decode(std::string_view text, void* value) {
  return parse_any(text, [&](Json& json) { return read(json, root_, value); });
}

[[gnu::always_inline]] inline bool JsonDecoder::read(Json& json, JsonBinding& binding, void* value) {
  Type found = Type::null;
  if (!check(json.type().get(found))) return false;
  if (found == Type::object || found == Type::array) return read_container(json, found == Type::object, binding, value);

  RawValue scalar;
  return take_scalar(json, found, scalar) && read_scalar(scalar, binding, value);
}

bool JsonDecoder::read_null(const Schema& type, void* value) {
  set_null(type, value);
  return type.is_nullable() || fail("is null; to allow that, make the field a std::optional");
}

bool JsonDecoder::read_container(Json& json, bool is_object, JsonBinding& binding, void* value) {
  const Schema& type = binding.type();
  if (type.kind == Kind::structure && is_object) return read_structure(json, binding, value);
  if (type.kind == Kind::optional) return read_container(json, is_object, binding.part(0), type.engage(value));
  if (type.kind == Kind::map && is_object) return read_map(json, binding, value);
  if (type.kind == Kind::tuple && !is_object) return read_tuple(json, binding, value);
  if (type.kind == Kind::list && !is_object) return read_list(json, binding, value);
  return skip(json) && fail_on_shape(is_object ? "an object" : "an array", type);
}

bool JsonDecoder::read_doubtful_member(Json& json, const JsonBinding::Key& key, JsonBinding& binding, void* value,
                                       std::size_t first_match) {
  const auto& [match, fields] = key.found;
  if (match == Match::none || match < matches_[first_match + fields[0]]) return skip(json);
  const std::size_t field = fields[0];
  const Match earlier = std::exchange(matches_[first_match + field], match);
  if (fields.size() > 1) {
    fail("fits more than one field; say which with .column(field, name)");
    return fail_within(key.name);
  }

  const std::size_t open_matches = matches_.size();
  const int depth = depth_;
  if (earlier == match) {
    if (skip(json)) fail(fmt::format("is the second key that fits the field {}", binding.name_of(field)));
  } else if (read(json, binding.part(field), binding.type().fields[field].in(value))) {
    return true;
  }
  fail_within(key.name);
  if (match == Match::exact || is_malformed_) return false;

  // An exact key may yet follow, and then this one was just an extra.
  matches_.resize(open_matches);
  depth_ = depth;
  std::erase_if(loose_faults_,
                [&](const auto& loose) { return loose.first >= open_matches || loose.first == first_match + field; });
  loose_faults_.emplace_back(first_match + field, fault_);
  return true;
}

bool JsonDecoder::read_structure(Json& json, JsonBinding& binding, void* value) {
  const std::size_t first_match = matches_.size();
  const auto& fields = binding.type().fields;
  matches_.resize(first_match + fields.size());
  std::size_t position = 0;
  const auto read_next = [&](ondemand::field& member) {
    const JsonBinding::Key* key = take_key(member, binding, position++);
    if (key == nullptr) return false;
    if (!key->sure_field || matches_[first_match + *key->sure_field] == Match::exact) {
      return read_doubtful_member(member.value(), *key, binding, value, first_match);
    }
    const std::size_t field = *key->sure_field;
    matches_[first_match + field] = Match::exact;
    return read(member.value(), binding.part(field), fields[field].in(value)) || fail_within(key->name);
  };
  return for_each_member(json, read_next) && finish_structure(binding, value, first_match);
}

bool JsonDecoder::finish_structure(const JsonBinding& binding, void* value, std::size_t first_match) {
  for (; !loose_faults_.empty() && loose_faults_.back().first >= first_match; loose_faults_.pop_back()) {
    if (matches_[loose_faults_.back().first] == Match::exact) continue;
    fault_ = loose_faults_.back().second;
    return false;
  }
  const auto& fields = binding.type().fields;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (matches_[first_match + i] != Match::none) continue;
    if (!fields[i].type().is_nullable()) {
      fail("is missing; name its key with .column(field, name), or make the field a std::optional");
      return fail_within(binding.name_of(i));
    }
    set_null(fields[i].type(), fields[i].in(value));
  }
  matches_.resize(first_match);
  return true;
}

bool JsonDecoder::read_tuple(Json& json, JsonBinding& binding, void* value) {
  const auto& fields = binding.type().fields;
  std::size_t count = 0;
  const auto read_next = [&](Json& element) {
    const std::size_t i = count++;
    if (i >= fields.size()) return skip(element);
    return read(element, binding.part(i), fields[i].in(value)) || fail_within(fields[i].name);
  };
  return for_each_element(json, read_next) &&
         (count == fields.size() || fail(fmt::format("has {} items in place of {}", count, fields.size())));
}

bool JsonDecoder::read_list(Json& json, JsonBinding& binding, void* items) {
  binding.type().clear(items);
  std::size_t index = 0;
  return for_each_element(json, [&](Json& element) {
    bool is_read = false;
    const auto fill = [&](void* item) { is_read = read(element, binding.part(0), item); };
    binding.type().add(items, std::cref(fill));
    ++index;
    return is_read || fail_within(std::to_string(index - 1));
  });
}

bool JsonDecoder::read_map(Json& json, JsonBinding& binding, void* items) {
  binding.type().clear(items);
  JsonBinding& entry = binding.part(0);
  return for_each_member(json, [&](ondemand::field& member) {
    std::string_view key;
    if (!check(member.unescaped_key().get(key))) return false;
    bool is_read = false;
    const auto fill = [&](void* item) {
      *static_cast<std::string*>(entry.type().fields[0].in(item)) = key;
      is_read = read(member.value(), entry.part(1), entry.type().fields[1].in(item));
    };
    binding.type().add(items, std::cref(fill));
    return is_read || fail_within(key);
  });
}

bool JsonDecoder::skip(Json& json) {
  Type found = Type::null;
  if (!check(json.type().get(found))) return false;
  if (found == Type::array) return for_each_element(json, [&](Json& element) { return skip(element); });
  if (found == Type::object) {
    return for_each_member(json, [&](ondemand::field& member) {
      return (!has_escapes_ || check(member.unescaped_key().error())) && skip(member.value());
    });
  }
  RawValue ignored;
  return take_scalar(json, found, ignored);
}

bool JsonDecoder::malformed(simdjson::error_code error) {
  is_malformed_ = true;
  return fail(fmt::format("{} {}", excerpt(text_), describe_json_error(error)));
}

void JsonDecoder::point_at(const char* damage, std::string_view text) {
  // In a short text, or near the start of one, the message shows the damage already.
  constexpr std::size_t context = 20;
  const auto position = static_cast<std::size_t>(damage - text.data());
  if (position < 2 * context || position > text.size()) return;
  fault_.cause += fmt::format(", near {}", excerpt(text.substr(position - context, 2 * context)));
}

bool JsonDecoder::fail(std::string cause) {
  fault_ = {{}, std::move(cause)};
  return false;
}

bool JsonDecoder::fail_on_shape(std::string_view found, const Schema& type) {
  return fail(fmt::format("has {} in place of {}", found, expected_for(type.without_optional())));
}

bool JsonDecoder::fail_within(std::string_view name) {
  if (!is_malformed_) fault_.column = join_path(name, fault_.column);
  return false;
}

}  // namespace flow::formats
