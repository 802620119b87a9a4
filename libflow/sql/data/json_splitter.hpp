#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "libflow/formats/raw_record.hpp"
#include "libflow/sql/data/value.hpp"

namespace flow::formats {
class JsonDecoder;
}

namespace flow::sql {

/// Takes JSON apart, one level at a time, with the engine's decoder. A copy starts afresh.
class JsonSplitter {
 public:
  JsonSplitter();
  JsonSplitter(const JsonSplitter&);
  JsonSplitter& operator=(const JsonSplitter&) = delete;
  ~JsonSplitter();

  /// False if the text is not JSON. What it finds lasts until the next call.
  [[nodiscard]] bool split(Text json);
  const RawValue& whole() const { return whole_; }
  /// Of an object or an array.
  std::span<const RawMember> parts() const { return parts_; }
  /// The last member of that name, or else an absent value.
  RawValue member(Text name) const;

 private:
  std::unique_ptr<formats::JsonDecoder> decoder_;
  RawValue whole_;
  std::vector<RawMember> parts_;
};

/// Appends the value as JSON without spaces.
void append_compact_json(const RawValue& value, std::string& out);

/// Does the same with the members of each object in the order of their keys, as Flink's JSON functions have them.
class SortingJsonPrinter {
 public:
  void append(const RawValue& value, std::string& out, std::size_t depth = 0);

 private:
  std::deque<JsonSplitter> levels_;
};

}  // namespace flow::sql
