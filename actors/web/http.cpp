#include "actors/web/http.hpp"

#include <charconv>

#include "libflow/formats/json/json_encoder.hpp"

namespace flow {
namespace {

/// A `%` without two hex digits stands for itself.
std::string decoded(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text.substr(at + 1, 2);
    unsigned char byte = 0;
    const bool is_escape = text[at] == '%' && digits.size() == 2 &&
                           std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    plain += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += digits.size();
  }
  return plain;
}

/// Takes what lies before the next `separator` off the front of `text`.
std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

}  // namespace

std::string_view HttpRequest::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

std::vector<std::string> HttpRequest::path() const {
  std::string_view whole = target;
  std::vector<std::string> parts;
  for (std::string_view rest = take_until('?', whole); !rest.empty();) {
    if (const std::string_view part = take_until('/', rest); !part.empty()) parts.push_back(decoded(part));
  }
  return parts;
}

std::map<std::string, std::string> HttpRequest::query() const {
  std::string_view rest = target;
  take_until('?', rest);
  std::map<std::string, std::string> parameters;
  while (!rest.empty()) {
    std::string_view value = take_until('&', rest);
    if (const std::string_view name = take_until('=', value); !name.empty()) parameters[decoded(name)] = decoded(value);
  }
  return parameters;
}

HttpResponse error_response(HttpStatus status, std::string_view why) {
  std::string body = R"({"errors":[)";
  formats::append_json_string(why, body);
  return {status, "application/json", body + "]}"};
}

}  // namespace flow
