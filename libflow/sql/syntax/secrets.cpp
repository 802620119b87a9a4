#include "libflow/sql/syntax/secrets.hpp"

#include <algorithm>
#include <ranges>
#include <re2/re2.h>
#include <vector>

#include "libflow/secret_names.hpp"

namespace flow::sql {
namespace {

/// The bytes of a value: within its quotes, or if it is malformed, all that may be part of it.
struct Secret {
  std::size_t begin;
  std::size_t end;
  bool is_property;
  bool malformed;
};

/// Scripts are searched rather than lexed, since a stray quote makes it unknown which of the others open.
std::vector<Secret> secrets_in(const std::string& script) {
  static const std::string gap = R"((?:\s|--[^\n]*|/\*(?s:.*?)\*/)*)";
  static const RE2 word(R"(([\w.-]+))", RE2::Latin1);
  static const RE2 after_name("(['\"`]?)" + gap + "([=:]*)" + gap, RE2::Latin1);
  static const RE2 literal("'((?:[^']|'')*)'" + gap + R"((?:,)" + gap + R"(['")]|[);]|$))", RE2::Latin1);
  static const RE2 any_literal("'(?:[^']|'')*'", RE2::Latin1);
  static const RE2 next_option(R"((,\s*'[\w.-]+'\s*=))", RE2::Latin1);
  const auto offset_of = [&](re2::StringPiece piece) { return static_cast<std::size_t>(piece.data() - script.data()); };

  std::vector<Secret> secrets;
  re2::StringPiece rest(script);
  for (std::string name; RE2::FindAndConsume(&rest, word, &name);) {
    if (!names_a_secret(name)) continue;
    std::string quote;
    std::string sign;
    re2::StringPiece value = rest;
    RE2::Consume(&value, after_name, &quote, &sign);
    const bool is_property = name.starts_with("properties.") && !(quote.empty() && sign.empty());
    const bool is_quoted = value.starts_with("'") || value.starts_with("\"");
    // The name alone, as where an option is reset.
    const bool has_value = !sign.empty() || !(value.starts_with(",") || value.starts_with(")"));
    if (is_property ? !has_value : quote != "'" || sign.empty() || !is_quoted) continue;

    re2::StringPiece text;
    if (re2::StringPiece probe = value; sign == "=" && RE2::Consume(&probe, literal, &text)) {
      secrets.push_back({offset_of(text), offset_of(text) + text.size(), is_property, false});
    } else {
      probe = value;
      RE2::Consume(&probe, any_literal);
      std::size_t end = std::min(script.find('\n', offset_of(probe)), script.size());
      if (RE2::PartialMatch(value.substr(0, end - offset_of(value)), next_option, &text)) end = offset_of(text);
      secrets.push_back({offset_of(value), end, is_property, true});
    }
    rest = re2::StringPiece(script).substr(secrets.back().end);
  }
  return secrets;
}

}  // namespace

std::string without_secrets(std::string script) {
  for (const Secret& secret : secrets_in(script)) {
    for (std::size_t at = secret.begin; at < secret.end; ++at) script[at] = script[at] == '\n' ? '\n' : '*';
  }
  return script;
}

std::string without_secret_properties(std::string script) {
  // It has the form of a login, so that the script can still be simulated.
  constexpr std::string_view mask = R"(username="***" password="***")";
  const std::vector<Secret> secrets = secrets_in(script);
  for (const Secret& secret : std::views::reverse(secrets)) {
    if (secret.is_property && !secret.malformed) script.replace(secret.begin, secret.end - secret.begin, mask);
  }
  return script;
}

bool is_in_malformed_secret(const std::string& script, std::size_t offset) {
  return std::ranges::any_of(secrets_in(script), [&](const Secret& secret) {
    return secret.malformed && secret.begin <= offset && offset < secret.end;
  });
}

}  // namespace flow::sql
