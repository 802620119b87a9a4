#pragma once

#include <string>
#include <string_view>

namespace flow::formats {

/// Why a row cannot be read.
struct Fault {
  std::string column;
  std::string cause;
};

inline constexpr const char* not_utf8 =
    "is not UTF-8; say what it is, as in .encoding(\"windows-1252\") or SQL's 'source.encoding'";

std::string to_string(const Fault& fault);

/// Input made fit for a message: in quotes, shortened, with control characters and broken UTF-8 escaped.
std::string excerpt(std::string_view input);

}  // namespace flow::formats
