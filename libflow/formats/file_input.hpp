#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace flow {

/// With `text`, a record is a `std::string` that holds one line as it is.
enum class Format : std::uint8_t { csv, json_lines, text };

/// What a SQL table declares of its files.
struct Declaration {
  /// UTF-8 never has this byte.
  static constexpr char no_quote = '\xFF';

  char quote = '"';
  /// Makes the next character of CSV plain. 0 for none.
  char escape = 0;
  /// Whether a line that starts with `#` is skipped.
  bool comments = false;
  bool allows_short_rows = false;
};

/// Which files to read, and how. Whatever is left empty is worked out from each file.
struct FileInput {
  /// A file, a folder to read with all its sub-folders, or a pattern.
  std::string path;
  std::optional<Format> format{};
  /// Whether a row of a CSV file names its columns. Without one, columns bind to fields by position.
  std::optional<bool> header{};
  std::optional<char> separator{};
  /// `.` or `,`. It settles what `1,234` and `1.234` mean.
  std::optional<char> decimal_mark{};
  /// A strptime pattern, or `epoch_seconds`, `epoch_millis`, `epoch_micros` or `epoch_nanos`.
  std::string time_format{};
  /// A field's name (`price.net` for a nested one), and the column or JSON key to read it from.
  std::vector<std::pair<std::string, std::string>> columns{};
  /// Leaves CSV text as it is in the file, with any `'` that guards a formula, padding, and CRLF within quotes.
  bool verbatim = false;
  /// If set, nothing is worked out but whether there is a header, and records are `RawRecord`s.
  std::optional<Declaration> declared{};
  /// A larger file is cut into splits of about this size or less.
  std::uint64_t split_bytes = std::uint64_t{64} << 20;
  /// As iconv calls it. Empty for UTF-8.
  std::string encoding{};
};

}  // namespace flow
