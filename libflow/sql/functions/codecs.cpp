// Digests, and the ways of writing bytes and addresses as text.

#include <array>
#include <charconv>
#include <openssl/evp.h>

#include <fmt/core.h>

#include "libflow/formats/values/ascii.hpp"
#include "libflow/sql/data/base64.hpp"
#include "libflow/sql/data/utf8.hpp"
#include "libflow/sql/functions/function_table.hpp"
#include "libflow/sql/functions/last_compiled.hpp"

namespace flow::sql {
namespace {

using Built = const std::string*;

constexpr Text small_digits = "0123456789abcdef";
constexpr Text capital_digits = "0123456789ABCDEF";

std::string& append_hex(Text bytes, Text digits, std::string& out) {
  for (const char byte : bytes) (out += digits[byte >> 4 & 15]) += digits[byte & 15];
  return out;
}

std::optional<char> byte_from_hex(Text digits) {
  std::uint8_t byte = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), byte, 16);
  return error == std::errc() && end == digits.end() ? std::optional(static_cast<char>(byte)) : std::nullopt;
}

class Digest {
 public:
  explicit Digest(Text name) : method_(EVP_MD_fetch(nullptr, std::string(name).c_str(), nullptr), EVP_MD_free) {
    if (!method_) fail(fmt::format("there is no digest {}", name));
  }

  Built of(Text bytes, std::string& out) {
    std::array<char, EVP_MAX_MD_SIZE> digest{};
    unsigned size = 0;
    EVP_DigestInit_ex2(context_.get(), method_.get(), nullptr);
    EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
    EVP_DigestFinal_ex(context_.get(), reinterpret_cast<unsigned char*>(digest.data()), &size);
    return &append_hex({digest.data(), size}, small_digits, out);
  }

 private:
  std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> method_;
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

Expression bind_digest(Call& call) {
  return call.returns(
      Type::string(), [name = call.name, digest = LastCompiled<Digest>()](Frame& frame, Text bytes) mutable {
        return digest(frame.size() == 2 ? fmt::format("SHA{}", frame.get<Int>(1)) : name).of(bytes, frame.text());
      });
}

Built unhex(Frame& frame, Text digits) {
  // As in Flink, a lone first digit counts as zero.
  std::string& bytes = frame.text().append(digits.size() % 2, '\0');
  for (std::size_t at = digits.size() % 2; at < digits.size(); at += 2) {
    const std::optional<char> byte = byte_from_hex(digits.substr(at, 2));
    if (!byte) return nullptr;
    bytes += *byte;
  }
  return &bytes;
}

Built url_encode(Frame& frame, Text text) {
  std::string& encoded = frame.text();
  for (const char byte : text) {
    const char lower = formats::to_lower(byte);
    if ((lower >= 'a' && lower <= 'z') || formats::is_digit(byte) || Text(".-*_ ").contains(byte)) {
      encoded += byte == ' ' ? '+' : byte;
    } else {
      append_hex({&byte, 1}, capital_digits, encoded += '%');
    }
  }
  return &encoded;
}

Built url_decode(Frame& frame, Text text) {
  std::string& decoded = frame.text();
  for (std::size_t at = 0; at < text.size(); at += text[at] == '%' ? 3 : 1) {
    std::optional<char> byte = text[at] == '+' ? ' ' : text[at];
    if (text[at] == '%') byte = at + 2 < text.size() ? byte_from_hex(text.substr(at + 1, 2)) : std::nullopt;
    if (!byte) return nullptr;
    decoded += *byte;
  }
  return &(decoded = as_valid_utf8(decoded));
}

/// Cuts off and returns what follows the first `mark`, if there is one.
std::optional<Text> cut_after(Text& text, char mark) {
  const std::size_t at = text.find(mark);
  return at == Text::npos ? std::nullopt : std::optional(std::exchange(text, text.substr(0, at)).substr(at + 1));
}

std::optional<Text> query_parameter(Text query, Text key) {
  for (std::optional<Text> rest = query; rest;) {
    Text pair = *rest;
    rest = cut_after(pair, '&');
    if (const std::optional<Text> value = cut_after(pair, '='); value && pair == key) return value;
  }
  return std::nullopt;
}

std::optional<Text> parse_url(Frame& frame, Text url, Text part) {
  const std::size_t slashes = url.find("://");
  if (slashes == Text::npos || slashes == 0 || url.find_first_of("/?# ") < slashes) return std::nullopt;
  Text rest = url.substr(slashes + 3);
  const std::optional<Text> fragment = cut_after(rest, '#');
  const Text authority = rest.substr(0, rest.find_first_of("/?"));
  rest.remove_prefix(authority.size());
  const Text file = rest;
  const std::optional<Text> query = cut_after(rest, '?');
  const std::size_t at = authority.rfind('@');
  const Text host = authority.substr(at + 1);

  if (frame.size() == 3) return part == "QUERY" && query ? query_parameter(*query, frame.get<Text>(2)) : std::nullopt;
  if (part == "HOST") return host.substr(0, host.starts_with('[') ? host.find(']') + 1 : host.find(':'));
  if (part == "PATH") return rest;
  if (part == "QUERY") return query;
  if (part == "REF") return fragment;
  if (part == "PROTOCOL") return url.substr(0, slashes);
  if (part == "AUTHORITY") return authority;
  if (part == "FILE") return file;
  return part == "USERINFO" && at != Text::npos ? std::optional(authority.substr(0, at)) : std::nullopt;
}

void check_charset(Text name) {
  if (!formats::equal_ignoring_case(name, "UTF-8")) fail("only the character set UTF-8 is supported");
}

}  // namespace

void add_codecs(FunctionTable& table) {
  table.bind("MD5|SHA1|SHA224|SHA256|SHA384|SHA512(BYTES)", bind_digest);
  table.bind("SHA2(BYTES, INT)", bind_digest);

  table.add("HEX(INT) STRING", [](Int number) { return fmt::format("{:X}", static_cast<std::uint64_t>(number)); });
  table.add("HEX(BYTES) STRING",
            [](Frame& frame, Text bytes) -> Built { return &append_hex(bytes, capital_digits, frame.text()); });
  table.add("UNHEX(STRING) BYTES", unhex);
  table.add("BIN(INT) STRING", [](Int number) { return fmt::format("{:b}", static_cast<std::uint64_t>(number)); });
  table.add("TO_BASE64(BYTES) STRING", to_base64);
  table.add("FROM_BASE64(BYTES) STRING", [](Text text) {
    const std::optional<std::string> bytes = from_base64(text);
    if (!bytes) fail("the text is not Base64");
    return as_valid_utf8(*bytes);
  });
  table.add("ENCODE(STRING, STRING) BYTES", [](Text text, Text charset) { return check_charset(charset), text; });
  table.add("DECODE(BYTES, STRING) STRING",
            [](Text bytes, Text charset) { return check_charset(charset), as_valid_utf8(bytes); });

  table.add("URL_ENCODE(STRING) STRING", url_encode);
  table.add("URL_DECODE(STRING) STRING", url_decode);
  table.add("PARSE_URL(STRING, STRING, STRING?) STRING", parse_url);
}

}  // namespace flow::sql
