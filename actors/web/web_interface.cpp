#include "actors/web/web_interface.hpp"

#include <fmt/core.h>

#include "actors/web/access.hpp"
#include "actors/web/page.hpp"
#include "actors/web/routes.hpp"

namespace flow {
namespace {

/// Whoever has been silent for longer is not polling. The page asks every second.
constexpr std::chrono::seconds longest_poll_interval{3};
constexpr std::chrono::seconds longest_linger{5};

constexpr std::string_view token_advice =
    "Use the whole link that flow printed as it started, or send its token as a bearer header. Each start has a new "
    "token, unless FLOW_WEB_TOKEN_FILE is set.";

}  // namespace

WebInterface::WebInterface(JobControl control, std::span<const std::uint16_t> ports,
                           const std::function<void(const std::string&)>& announce)
    : control_(std::move(control)), token_(web_token()), server_(ports, [&](std::uint16_t port) {
        announce(fmt::format("http://127.0.0.1:{}/?token={}", port, token_));
      }) {}

void WebInterface::serve() { server_.serve(std::bind_front(&WebInterface::answer, this)); }

void WebInterface::linger() const {
  const SteadyClock::time_point latest = SteadyClock::now() + longest_linger;
  const auto end = [&] { return std::min(last_request_.load() + longest_poll_interval, latest); };
  while (SteadyClock::now() < end()) std::this_thread::sleep_until(end());
}

HttpResponse WebInterface::answer(const HttpRequest& request) {
  if (!shows_token(request, token_)) {
    return request.header("accept").starts_with("text/html") ? refusal_page(token_advice)
                                                             : error_response(HttpStatus::unauthorized, token_advice);
  }
  refuse_other_sites(request);
  last_request_ = SteadyClock::now();
  return route(request, control_, triggers_);
}

}  // namespace flow
