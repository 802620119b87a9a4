#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "libflow/error.hpp"

namespace flow {

enum class HttpStatus : std::uint16_t {
  ok = 200,
  accepted = 202,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  conflict = 409,
  payload_too_large = 413,
  too_many_requests = 429,
  headers_too_large = 431,
  internal_error = 500,
  unavailable = 503,
};

struct HttpRequest {
  std::string method;
  /// The path and the query, as they were sent.
  std::string target;
  /// By their names in lower case.
  std::map<std::string, std::string, std::less<>> headers;
  std::string body;

  /// Empty if there is none.
  std::string_view header(std::string_view name) const;
  /// The parts between the slashes, decoded.
  std::vector<std::string> path() const;
  std::map<std::string, std::string> query() const;
};

struct HttpResponse {
  HttpStatus status = HttpStatus::ok;
  std::string content_type;
  std::string body;
  /// What its Content-Security-Policy allows. By default, nothing.
  std::string allowed_sources = {};
};

/// Ends a request with that status.
class HttpError : public Error {
 public:
  HttpError(HttpStatus status, const std::string& why) : Error(why), status_(status) {}
  HttpStatus status() const { return status_; }

 private:
  HttpStatus status_;
};

/// In Flink's form: `{"errors":[why]}`.
HttpResponse error_response(HttpStatus status, std::string_view why);

}  // namespace flow
