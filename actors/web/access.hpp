#pragma once

// Who may use the web port.

#include <string>

#include "actors/web/http.hpp"

namespace flow {

/// A new one, or that in the file which `FLOW_WEB_TOKEN_FILE` names. If that file is missing, it is made.
std::string web_token();

/// Whether the request has it as a bearer header, or in its query.
bool shows_token(const HttpRequest& request, std::string_view token);

/// Throws an `HttpError` if it comes from another site's page, or through a name that another site could point here.
void refuse_other_sites(const HttpRequest& request);

}  // namespace flow
