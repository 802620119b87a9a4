#include "libflow/sql/connectors/partitions.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "libflow/error.hpp"
#include "libflow/formats/bytes/byte_set.hpp"

namespace flow::sql {
namespace {

constexpr formats::ByteSet is_escaped([](unsigned char byte) {
  return byte < 0x20 || byte == 0x7F || Text("\"#%'*/:=?\\{}[]^").contains(static_cast<char>(byte));
});

void append_escaped(Text text, std::string& out) {
  for (const char& letter : text) {
    if (is_escaped.any_in({&letter, 1})) {
      out += fmt::format("%{:02X}", static_cast<int>(letter));
    } else {
      out += letter;
    }
  }
}

/// Readers skip a folder whose name starts with `_` or a dot.
void append_name(Text key, std::string& out) {
  if (key.starts_with('_') || key.starts_with('.')) {
    out += key.front() == '_' ? "%5F" : "%2E";
    key.remove_prefix(1);
  }
  append_escaped(key, out);
}

}  // namespace

PartitionNamer::PartitionNamer(const Fields& fields, const std::vector<std::string>& keys, std::string null_name)
    : null_name_(std::move(null_name)) {
  for (const std::string& key : keys) {
    const auto field = std::ranges::find(fields, key, &Field::name);
    keys_.push_back({static_cast<std::size_t>(field - fields.begin()), *field});
  }
}

Text PartitionNamer::of(const RowBatch& rows, std::uint32_t row) {
  path_.clear();
  for (const auto& [column, field] : keys_) {
    const ValueView value = rows.column(column).view(row);
    value_.clear();
    if (!is_null(value)) values_.append_plain(value, field.type, value_);
    append_name(field.name, path_ += path_.empty() ? "" : "/");
    append_escaped(value_.empty() ? null_name_ : value_, path_ += '=');
    // A name that is too long would fail only at the commit, and again at each restart.
    if (path_.size() - (path_.rfind('/') + 1) > 255)
      throw Error("the value of " + field.name + " is too long for the name of a folder");
  }
  return path_;
}

std::optional<std::string> partition_value(Text path, Text key) {
  const std::string folders = '/' + std::string(path.substr(0, path.rfind('/') + 1));
  std::string start;
  const auto find = [&](auto append_key) {
    append_key(key, start = "/");
    return folders.rfind(start += '=');
  };
  std::size_t found = find(append_name);
  // A pattern can lead into another program's folder that starts with `_`.
  if (found == Text::npos) found = find(append_escaped);
  if (found == Text::npos) return std::nullopt;
  std::string value;
  for (const char* at = &folders[found + start.size()]; *at != '/'; ++at) {
    std::uint8_t code = *at;
    if (*at == '%' && at[1] != '/' && std::from_chars(at + 1, at + 3, code, 16).ptr == at + 3) {
      at += 2;
    } else {
      code = *at;
    }
    value += static_cast<char>(code);
  }
  return value;
}

}  // namespace flow::sql
