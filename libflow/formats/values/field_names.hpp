#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libflow/formats/file_input.hpp"
#include "libflow/formats/schema.hpp"

namespace flow::formats {

/// `price` and `net` give `price.net`.
std::string join_path(std::string_view outer, std::string_view inner);

/// The name that `.column(field, name)` gave the field at `path`, or else `own_name`.
std::string name_in_file(const FileInput& input, std::string_view path, std::string_view own_name);

/// Throws an `Error` if `.column(field, name)` was given a field that `schema` lacks.
void check_renamed_fields(const FileInput& input, const Schema& schema);

/// How well a name in a file fits a field. A loose match ignores case, spaces, underscores, dots and hyphens.
enum class Match : std::uint8_t { none, loose, exact };

/// Finds which of some fields a column or a JSON key belongs to.
class FieldNames {
 public:
  struct Found {
    Match match = Match::none;
    /// More than one if the name fits them equally well.
    std::vector<std::size_t> fields;
  };

  void add(std::string name);
  const std::string& name(std::size_t field) const { return names_[field]; }
  Found find(std::string_view name) const;

 private:
  std::vector<std::string> names_;
  std::vector<std::string> loose_names_;
};

}  // namespace flow::formats
