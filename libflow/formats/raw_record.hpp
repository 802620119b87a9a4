#pragma once

// For a reader whose types are known only at run time: the decoders find each field's text, and it does the rest.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libflow/formats/schema.hpp"
#include "libflow/formats/values/fault.hpp"

namespace flow {

/// A value as a file has it. Its text lasts until the decoder's next call.
struct RawValue {
  enum class Shape : std::uint8_t { absent, null, bare, quoted, object, array };

  /// Without quotes and escapes. Of an object or an array, its JSON.
  std::string_view text = {};
  Shape shape = Shape::absent;

  bool is_container() const { return shape >= Shape::object; }
};

struct RawMember {
  /// Empty for an array's element.
  std::string_view key;
  RawValue value;
};

/// The record that decoders are given where `FileInput::declared` is set.
class RawRecord {
 public:
  virtual ~RawRecord() = default;

  /// Gets a value for each field of the schema. Returning false, with `fault` set, makes the row a bad record.
  virtual bool take(std::span<const RawValue> fields, formats::Fault& fault) = 0;
};

/// The schema of such a record.
inline Schema raw_schema(const std::vector<std::string>& names) {
  Schema schema;
  schema.kind = Schema::Kind::structure;
  for (const std::string& name : names) schema.fields.push_back({name, 0, &schema_of<std::optional<std::string>>});
  return schema;
}

}  // namespace flow
