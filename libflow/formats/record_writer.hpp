#pragma once

#include <memory>
#include <string>

#include "libflow/formats/file_input.hpp"
#include "libflow/formats/schema.hpp"
#include "libflow/time/time_zone.hpp"

namespace flow {

/// Turns records into lines that `FileReader` reads back equal. For one thread at a time.
class RecordWriter {
 public:
  /// Unless `verbatim`, CSV text that a spreadsheet would run as a formula gets a `'` before it.
  /// Throws an `Error` for `Format::text` with any type but `std::string`.
  RecordWriter(Format format, const Schema& schema, const TimeZone& zone, bool verbatim = false);
  RecordWriter(RecordWriter&&) noexcept;
  RecordWriter& operator=(RecordWriter&&) noexcept;
  ~RecordWriter();

  /// Appends the line that names the columns of CSV, and nothing in other formats.
  void append_header(std::string& out) const;
  /// Appends `record`, a value of the schema's type, and a newline.
  void append(const void* record, std::string& out);

 private:
  struct Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace flow
