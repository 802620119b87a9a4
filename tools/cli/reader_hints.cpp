#include "tools/cli/reader_hints.hpp"

#include <array>
#include <string_view>

#include <boost/algorithm/string/replace.hpp>

namespace flow {
namespace {

struct Rewording {
  std::string_view from;
  std::string_view to;
};

/// `.time_format("x")` becomes `--time-format "x"`, and `.time_format(...)` the flag alone.
constexpr std::array<Rewording, 4> options = {{
    {".time_format(", "--time-format"},
    {".encoding(", "--encoding"},
    {".separator(", "--separator"},
    {".csv(", "--input-format csv"},
}};

/// Those for which there is no flag.
constexpr std::array<Rewording, 7> remedies = {{
    {"; to allow that, make the field a std::optional", ""},
    {"; name its key with .column(field, name), or make the field a std::optional", ""},
    {" or SQL's 'source.encoding'", ""},
    {"If it is a header, bind its columns with .column(field, name). If it is data, say .header(false).",
     "Read this file apart from the others."},
    {"Bind one with .column(field, name) or make the field a std::optional. If this row is data, say .header(false).",
     "Read this file apart from the others."},
    {"Say which with .column(field, name), or rename", "Give the name exactly, or rename"},
    {"Skip it as a title with .header(true), or read every row as data with .header(false).",
     "Remove the rows above the header."},
}};

void replace_calls(std::string& message, const Rewording& option) {
  for (std::size_t call = 0; (call = message.find(option.from, call)) != std::string::npos; ++call) {
    const std::size_t begin = call + option.from.size();
    // A quoted argument may hold brackets of its own.
    const std::size_t end = message.find(')', message[begin] == '"' ? message.find('"', begin + 1) : begin);
    if (end == std::string::npos) return;
    const std::string argument = message[begin] == '"' ? ' ' + message.substr(begin, end - begin) : "";
    message.replace(call, end + 1 - call, std::string(option.to) + argument);
  }
}

}  // namespace

std::string in_terms_of_flags(std::string message) {
  for (const auto& [from, to] : remedies) boost::replace_all(message, from, to);
  for (const Rewording& option : options) replace_calls(message, option);
  return message;
}

}  // namespace flow
