#pragma once

#include <string>
#include <utility>

#include "libflow/connectors/record_input.hpp"
#include "libflow/formats/file_input.hpp"
#include "libflow/formats/schema.hpp"

namespace flow {

/// What every source of CSV, JSON or text can be told. Each method returns a changed copy of the `Self`, which is made
/// from `Settings`. Those have a `FileInput` named `input`, and `make_input(settings, schema)` reads by them.
template <class T, class Self, class Settings>
class FormatOptions : public InputSource<T> {
 public:
  [[nodiscard]] Self csv() const { return with(&FileInput::format, Format::csv); }
  [[nodiscard]] Self json_lines() const { return with(&FileInput::format, Format::json_lines); }
  /// Each line as it is, for records that are a `std::string`.
  [[nodiscard]] Self text() const { return with(&FileInput::format, Format::text); }
  /// Without a header, columns bind to fields by position.
  [[nodiscard]] Self header(bool present) const { return with(&FileInput::header, present); }
  [[nodiscard]] Self separator(char separator) const { return with(&FileInput::separator, separator); }
  [[nodiscard]] Self decimal_mark(char mark) const { return with(&FileInput::decimal_mark, mark); }
  /// A strptime pattern, or `epoch_seconds`, `epoch_millis`, `epoch_micros` or `epoch_nanos`.
  [[nodiscard]] Self time_format(std::string format) const { return with(&FileInput::time_format, std::move(format)); }
  /// Leaves CSV text exactly as it is.
  [[nodiscard]] Self verbatim() const { return with(&FileInput::verbatim, true); }
  /// Reads a field from a column of another name.
  [[nodiscard]] Self column(std::string field, std::string name) const {
    auto columns = settings_.input.columns;
    columns.emplace_back(std::move(field), std::move(name));
    return with(&FileInput::columns, std::move(columns));
  }

 private:
  friend Self;

  explicit FormatOptions(Settings settings)
      : InputSource<T>(make_input(settings, schema_of<T>())), settings_(std::move(settings)) {}

  const Settings& settings() const { return settings_; }

  /// `field` is a member of the settings or of their `input`.
  template <class Field, class Owner, class Value>
  Self with(Field Owner::* field, Value value) const {
    Settings changed = settings_;
    if constexpr (std::same_as<Owner, FileInput>) {
      changed.input.*field = std::move(value);
    } else {
      changed.*field = std::move(value);
    }
    return Self(std::move(changed));
  }

  Settings settings_;
};

}  // namespace flow
