#include "libflow/sql/functions/json_path.hpp"

#include <charconv>

#include "libflow/error.hpp"
#include "libflow/formats/json/json_encoder.hpp"
#include "libflow/formats/limits.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/fault.hpp"

namespace flow::sql {
namespace {

using formats::trimmed;
using Shape = RawValue::Shape;

[[noreturn]] void refuse(Text path) {
  throw Error(formats::excerpt(path) +
              " is not a supported JSON path\n  Write it like '$.items[0].name' or 'lax $.items[*]'.");
}

bool take_word(Text& text, Text word) {
  if (!formats::equal_ignoring_case(text.substr(0, word.size()), word)) return false;
  text = trimmed(text.substr(word.size()));
  return true;
}

}  // namespace

JsonPath::JsonPath(Text path) {
  Text rest = trimmed(path);
  lax_ = take_word(rest, "lax ");
  if (!lax_) take_word(rest, "strict ");
  if (!take_word(rest, "$")) refuse(path);
  while (!rest.empty()) {
    if (steps_.size() == formats::max_json_depth) refuse(path);
    const Step& step = steps_.emplace_back(take_step(rest, path));
    finds_many_ |= !step.name && !step.index;
  }
}

JsonPath::Step JsonPath::take_step(Text& rest, Text path) {
  if (rest.starts_with(".[")) rest.remove_prefix(1);
  if (take_word(rest, ".")) {
    const Text name = rest.substr(0, rest.find_first_of(".["));
    rest.remove_prefix(name.size());
    if (name.empty() || name.find_first_of("( ") != Text::npos) refuse(path);
    return name == "*" ? Step() : Step{std::string(name)};
  }
  if (!take_word(rest, "[")) refuse(path);
  Step step;
  if (rest.starts_with('\'') || rest.starts_with('"')) {
    const std::size_t end = rest.find(rest.front(), 1);
    if (end == Text::npos) refuse(path);
    step.name = rest.substr(1, end - 1);
    rest = trimmed(rest.substr(end + 1));
  } else if (!take_word(rest, "*")) {
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), step.index.emplace());
    if (error != std::errc()) refuse(path);
    rest = trimmed({end, rest.end()});
  }
  if (!take_word(rest, "]")) refuse(path);
  return step;
}

RawValue JsonPath::find(Text json) {
  if (steps_.empty()) return root_.split(json) ? root_.whole() : RawValue();
  found_ = {};
  all_found_ = "[";
  if (!steps_.front().splitter.split(json)) return {};
  descend(steps_.front().splitter.whole(), 0);
  if (!finds_many_) return found_;
  formats::close_json_with(']', all_found_);
  return {all_found_, Shape::array};
}

void JsonPath::descend(const RawValue& value, std::size_t depth) {
  if (value.shape == Shape::absent) return;
  if (depth == steps_.size()) {
    found_ = value;
    if (finds_many_) append_compact_json(value, all_found_), all_found_ += ',';
    return;
  }
  auto& [name, index, splitter] = steps_[depth];
  if (!value.is_container() || (depth > 0 && !splitter.split(value.text))) return;
  const auto parts = splitter.parts();
  if (name) return descend(splitter.member(*name), depth + 1);
  if (!index) {
    for (const RawMember& part : parts) descend(part.value, depth + 1);
    return;
  }
  const auto place = static_cast<std::size_t>(*index < 0 ? std::ssize(parts) + *index : *index);
  if (value.shape == Shape::array && place < parts.size()) descend(parts[place].value, depth + 1);
}

}  // namespace flow::sql
