#pragma once

#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libflow/formats/values/field_names.hpp"

namespace flow::formats {

/// One place in a record's type, with what has been learned about the JSON keys found there.
class JsonBinding {
 public:
  struct Key {
    std::string name;
    FieldNames::Found found;
    /// Set if the name is exactly that of one field.
    std::optional<std::size_t> sure_field;

    /// Whether this is the key whose bytes in a line start at `raw`, after the opening quote.
    bool is_at(const char* raw) const {
      if (raw[name.size()] != '"') return false;
      // A call of memcmp costs more than comparing a short name from both ends.
      if (name.size() >= 8 && name.size() <= 16) return has_same_ends<8>(raw);
      if (name.size() >= 4 && name.size() < 8) return has_same_ends<4>(raw);
      return std::memcmp(raw, name.data(), name.size()) == 0;
    }

    template <std::size_t count>
    bool has_same_ends(const char* raw) const {
      const std::size_t last = name.size() - count;
      return std::memcmp(raw, name.data(), count) == 0 && std::memcmp(raw + last, name.data() + last, count) == 0;
    }
  };

  /// Keeps a reference to `input`.
  JsonBinding(const Schema& type, const FileInput& input, std::string path);

  const Schema& type() const { return *type_; }
  bool holds_scalar() const { return holds_scalar_; }
  const std::string& name_of(std::size_t field) const { return names_.name(field); }

  /// The binding of a field, or at 0 of the element. Made on first use, since a type can hold itself.
  JsonBinding& part(std::size_t index) { return parts_[index] ? *parts_[index] : make_part(index); }

  /// The key that the last object had at `position`, which the next one most likely has too. Null if there is none.
  const Key* expected_key(std::size_t position) const {
    return position < expected_.size() ? expected_[position] : nullptr;
  }
  /// Matches a key that was not the expected one. The result lasts until the next call.
  const Key& find_key(std::string_view name, std::size_t position);

 private:
  JsonBinding& make_part(std::size_t index);

  const Schema* type_;
  bool holds_scalar_;
  const FileInput* input_;
  std::string path_;
  FieldNames names_;
  std::vector<std::unique_ptr<JsonBinding>> parts_;
  std::map<std::string, Key, std::less<>> known_;
  std::vector<const Key*> expected_;
  Key unusual_;
};

}  // namespace flow::formats
