#include "libflow/sql/syntax/secrets.hpp"

#include <algorithm>

#include "libflow/secret_names.hpp"

namespace flow::sql {

std::string without_secrets(std::string script) {
  constexpr std::size_t none = std::string::npos;
  // Any two quotes in a row may enclose a name, since a stray one makes it unknown which of them open.
  for (std::size_t open = script.find('\''); open != none; open = script.find('\'', open + 1)) {
    const std::size_t close = script.find('\'', open + 1);
    if (close == none || !names_a_secret(std::string_view(script).substr(open, close - open))) continue;
    std::size_t at = script.find_first_not_of(" \t\r\n=:", close + 1);
    if (at == none || script[at] != '\'') continue;
    for (++at; at < script.size() && (script[at] != '\'' || script[at + 1] == '\''); ++at) {
      if (script[at] == '\'') script[at++] = '*';
      if (script[at] != '\n') script[at] = '*';
    }
  }
  return script;
}

}  // namespace flow::sql
