#pragma once

#include "actors/web/http.hpp"
#include "actors/web/job_control.hpp"
#include "actors/web/savepoint_triggers.hpp"

namespace flow {

/// Answers a request that has shown its token, or throws an `HttpError`.
HttpResponse route(const HttpRequest& request, const JobControl& control, SavepointTriggers& triggers);

}  // namespace flow
