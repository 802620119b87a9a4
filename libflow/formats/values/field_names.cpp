#include "libflow/formats/values/field_names.hpp"

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/formats/values/ascii.hpp"
#include "libflow/formats/values/fault.hpp"

namespace flow::formats {
namespace {

std::string loosened(std::string_view name) {
  std::string loose;
  for (const char c : name) {
    if (!is_space(c) && c != '_' && c != '.' && c != '-') loose += to_lower(c);
  }
  return loose;
}

bool has_field(const Schema& type, std::string_view path) {
  if (type.element != nullptr) return has_field(type.element(), path);
  const std::size_t dot = path.find('.');
  const auto field = std::ranges::find(type.fields, path.substr(0, dot), &Schema::Field::name);
  return field != type.fields.end() &&
         (dot == std::string_view::npos || has_field(field->type(), path.substr(dot + 1)));
}

}  // namespace

std::string join_path(std::string_view outer, std::string_view inner) {
  return fmt::format("{}{}{}", outer, outer.empty() || inner.empty() ? "" : ".", inner);
}

std::string name_in_file(const FileInput& input, std::string_view path, std::string_view own_name) {
  for (const auto& [field, name] : input.columns) {
    if (field == path) own_name = name;
  }
  return std::string(own_name);
}

void check_renamed_fields(const FileInput& input, const Schema& schema) {
  for (const auto& [field, name] : input.columns) {
    // A record that is not a struct goes by the name `value`.
    const bool known = schema.kind == Schema::Kind::structure
                           ? has_field(schema, field)
                           : field == "value" || (field.starts_with("value.") && has_field(schema, field.substr(6)));
    if (known) continue;
    throw Error(
        fmt::format("the record has no field {0}, which .column({0}, {1}) names\n"
                    "  Give the field as the Describe line spells it, and then the column.",
                    excerpt(field), excerpt(name)));
  }
}

void FieldNames::add(std::string name) {
  loose_names_.push_back(loosened(name));
  names_.push_back(std::move(name));
}

FieldNames::Found FieldNames::find(std::string_view name) const {
  const auto positions = [](const std::vector<std::string>& names, std::string_view wanted) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] == wanted) found.push_back(i);
    }
    return found;
  };
  if (auto exact = positions(names_, name); !exact.empty()) return {Match::exact, std::move(exact)};
  if (auto loose = positions(loose_names_, loosened(name)); !loose.empty()) return {Match::loose, std::move(loose)};
  return {};
}

}  // namespace flow::formats
