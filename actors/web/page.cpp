#include "actors/web/page.hpp"

#include <fmt/core.h>

#include "actors/transport/cluster_key.hpp"

namespace flow {
namespace {

HttpResponse document(HttpStatus status, std::string_view content, std::string_view script) {
  const std::string nonce = make_secret();
  return {status, "text/html; charset=utf-8",
          fmt::format(fmt::runtime(page_markup), fmt::arg("nonce", nonce), fmt::arg("style", page_style),
                      fmt::arg("content", content), fmt::arg("script", script)),
          fmt::format("script-src 'nonce-{0}'; style-src 'nonce-{0}'; connect-src 'self'; img-src data:; "
                      "require-trusted-types-for 'script'",
                      nonce)};
}

}  // namespace

HttpResponse dashboard_page() {
  return document(HttpStatus::ok, "<noscript>The dashboard needs JavaScript.</noscript>", page_script);
}

HttpResponse refusal_page(std::string_view why) {
  return document(HttpStatus::unauthorized,
                  fmt::format(R"(<div class="blank"><h1>This page needs its token</h1><p>{}</p></div>)", why), "");
}

}  // namespace flow
