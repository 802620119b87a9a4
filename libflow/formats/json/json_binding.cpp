#include "libflow/formats/json/json_binding.hpp"

#include "libflow/formats/bytes/byte_set.hpp"
#include "libflow/formats/bytes/file_window.hpp"

namespace flow::formats {
namespace {

constexpr std::size_t max_known_keys = 1024;

/// An expected key is compared with the raw bytes of a line, so it must need no escape and stay within the padding.
bool can_be_expected(std::string_view name) {
  constexpr ByteSet escaped([](unsigned char byte) { return byte < 0x20 || byte == '"' || byte == '\\'; });
  return name.size() < FileWindow::padding && !escaped.any_in(name);
}

}  // namespace

JsonBinding::JsonBinding(const Schema& type, const FileInput& input, std::string path)
    : type_(&type),
      holds_scalar_(type.without_optional().is_scalar()),
      input_(&input),
      path_(std::move(path)),
      parts_(std::max<std::size_t>(type.fields.size(), 1)) {
  for (const auto& field : type.fields) names_.add(name_in_file(input, join_path(path_, field.name), field.name));
}

JsonBinding& JsonBinding::make_part(std::size_t index) {
  if (type_->is_composite()) {
    const auto& field = type_->fields[index];
    parts_[index] = std::make_unique<JsonBinding>(field.type(), *input_, join_path(path_, field.name));
  } else {
    parts_[index] = std::make_unique<JsonBinding>(type_->element(), *input_, path_);
  }
  return *parts_[index];
}

const JsonBinding::Key& JsonBinding::find_key(std::string_view name, std::size_t position) {
  auto known = known_.find(name);
  if (known == known_.end()) {
    unusual_ = {std::string(name), names_.find(name), {}};
    const auto& [match, fields] = unusual_.found;
    if (match == Match::exact && fields.size() == 1) unusual_.sure_field = fields[0];
    if (known_.size() == max_known_keys || !can_be_expected(name)) return unusual_;
    known = known_.emplace(name, unusual_).first;
  }
  if (position < max_known_keys) {
    expected_.resize(std::max(expected_.size(), position + 1));
    expected_[position] = &known->second;
  }
  return known->second;
}

}  // namespace flow::formats
