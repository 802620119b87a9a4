#include "actors/web/access.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <openssl/crypto.h>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "actors/transport/cluster_key.hpp"

namespace flow {
namespace {

constexpr std::size_t shortest_token = 16;
constexpr std::size_t longest_token = 256;
constexpr std::string_view url_safe = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~";

std::string read_token(const std::filesystem::path& file) {
  std::ifstream in(file);
  if (!in) throw Error(fmt::format("cannot read the web token at {}: {}", file.string(), std::strerror(errno)));
  std::string token(4 * longest_token, '\0');
  token.resize(static_cast<std::size_t>(in.read(token.data(), std::ssize(token)).gcount()));
  if (constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF"; token.starts_with(byte_order_mark))
    token.erase(0, byte_order_mark.size());
  boost::trim(token, std::locale::classic());
  if (token.size() < shortest_token || token.size() > longest_token ||
      token.find_first_not_of(url_safe) != std::string::npos) {
    throw Error(
        fmt::format("{} holds no web token\n  A token is {} to {} letters, digits, or any of -._~ in ASCII. If "
                    "FLOW_WEB_TOKEN_FILE names a file that does not exist, flow makes one.",
                    file.string(), shortest_token, longest_token));
  }
  return token;
}

/// With any port, since a tunnel may lead here from another.
bool names_this_machine(std::string_view host) {
  const std::string_view name = host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
  return name == "127.0.0.1" || name == "[::1]" || boost::iequals(name, "localhost");
}

}  // namespace

std::string web_token() {
  const char* named = std::getenv("FLOW_WEB_TOKEN_FILE");
  if (named == nullptr || *named == '\0') return make_secret();
  make_key_if_missing(std::filesystem::absolute(named));
  return read_token(named);
}

bool shows_token(const HttpRequest& request, std::string_view token) {
  constexpr std::string_view bearer = "Bearer ";
  const std::string_view header = request.header("authorization");
  const std::string shown =
      boost::istarts_with(header, bearer) ? std::string(header.substr(bearer.size())) : request.query()["token"];
  return shown.size() == token.size() && CRYPTO_memcmp(shown.data(), token.data(), token.size()) == 0;
}

void refuse_other_sites(const HttpRequest& request) {
  const std::string_view host = request.header("host");
  if (!names_this_machine(host))
    throw HttpError(HttpStatus::forbidden, "The Host header must name 127.0.0.1 or localhost.");
  if (request.headers.contains("origin") && request.header("origin") != "http://" + std::string(host))
    throw HttpError(HttpStatus::forbidden, "Pages of other sites have no access.");
}

}  // namespace flow
