#pragma once

// The dashboard's page. Its source is in page/, and embed_page.cmake builds that into the library.

#include <string_view>

#include "actors/web/http.hpp"

namespace flow {

extern const std::string_view page_markup;
extern const std::string_view page_style;
extern const std::string_view page_script;

/// One document with its style and script inside, so that the browser has nothing to fetch without the token.
HttpResponse dashboard_page();

/// For a browser that has come without the token. `why` is markup.
HttpResponse refusal_page(std::string_view why);

}  // namespace flow
