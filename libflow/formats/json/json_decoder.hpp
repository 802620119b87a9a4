#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <simdjson.h>

#include "libflow/formats/json/json_binding.hpp"
#include "libflow/formats/json/line_pattern.hpp"
#include "libflow/formats/raw_record.hpp"
#include "libflow/formats/values/fault.hpp"
#include "libflow/formats/values/scalar_parser.hpp"

namespace flow::formats {

/// Reads JSON texts into values of one type.
///
/// simdjson's on-demand parser shows the digits of a number, which an exact Decimal needs, but checks only what is
/// asked of it. So every value is visited, even one that no field wants.
class JsonDecoder {
 public:
  /// Keeps a reference to `input`. `path` is where `type` lies in the record.
  JsonDecoder(const Schema& type, const FileInput& input, const TimeZone& zone, std::string path = {});

  /// `line` lies in a `FileWindow`.
  [[nodiscard]] bool decode_line(std::string_view line, void* value);
  [[nodiscard]] bool decode(std::string_view text, void* value);
  /// Checks any JSON text, and finds the value that it is and those directly within that.
  [[nodiscard]] bool split(std::string_view text, RawValue& whole, std::vector<RawMember>& parts);

  const Fault& fault() const { return fault_; }

 private:
  using Json = simdjson::ondemand::value;
  using Type = simdjson::ondemand::json_type;

  template <class Read>
  bool parse(std::string_view padded_text, Read read_root);
  template <class Read>
  bool parse_object(std::string_view line, Read read_root);
  template <class Read>
  bool parse_any(std::string_view text, Read read_root);
  template <class Visit>
  bool for_each_member(Json& json, Visit visit);
  template <class Visit>
  bool for_each_element(Json& json, Visit visit);

  bool read_by_pattern(std::string_view line, void* value);
  void learn_pattern(std::string_view line);

  bool parse_line(std::string_view line, void* value);
  bool read_scalar(RawValue found, JsonBinding& binding, void* value);
  bool read(Json& json, JsonBinding& binding, void* value);
  bool read_null(const Schema& type, void* value);
  bool read_container(Json& json, bool is_object, JsonBinding& binding, void* value);
  bool read_structure(Json& json, JsonBinding& binding, void* value);
  bool read_doubtful_member(Json& json, const JsonBinding::Key& key, JsonBinding& binding, void* value,
                            std::size_t first_match);
  bool finish_structure(const JsonBinding& binding, void* value, std::size_t first_match);
  bool read_tuple(Json& json, JsonBinding& binding, void* value);
  bool read_list(Json& json, JsonBinding& binding, void* items);
  bool read_map(Json& json, JsonBinding& binding, void* items);
  bool skip(Json& json);
  bool take_scalar(Json& json, Type found, RawValue& value);
  /// Null if it is malformed.
  const JsonBinding::Key* take_key(simdjson::ondemand::field& member, JsonBinding& binding, std::size_t position);

  bool parse_raw_line(std::string_view line, RawRecord& record);
  bool read_raw_fields(Json& json);
  bool read_raw(Json& json, RawValue& value);
  bool read_raw_container(Json& json, RawValue& value);

  bool check(simdjson::error_code error) { return error == simdjson::SUCCESS || malformed(error); }
  bool malformed(simdjson::error_code error);
  void point_at(const char* damage, std::string_view text);
  bool fail(std::string cause);
  bool fail_on_shape(std::string_view found, const Schema& type);
  bool fail_within(std::string_view name);

  simdjson::ondemand::parser parser_;
  JsonBinding root_;
  bool is_raw_;
  ScalarParser scalars_;
  DecimalMark mark_in_strings_;
  std::string padded_copy_;
  std::vector<RawValue> raw_fields_;
  LinePattern pattern_;
  /// Good lines that did not fit it.
  std::uint64_t misses_ = 0;

  // Of the text being read.
  std::string_view text_;
  bool has_escapes_ = false;
  bool is_malformed_ = false;
  int depth_ = 0;
  Fault fault_;
  /// For each field of each open structure, the best key so far.
  std::vector<Match> matches_;
  /// Faults under loosely matched keys, by position in `matches_`. They count unless an exact key follows.
  std::vector<std::pair<std::size_t, Fault>> loose_faults_;
};

}  // namespace flow::formats
