#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "messages/cluster_messages.hpp"
#include "messages/dispatcher_messages.hpp"

namespace flow {

/// `/overview`, `/jobs/overview` or `/taskmanagers`, with the field names of Flink's REST API.
std::optional<std::string> rest_page(std::string_view path, const JobList& jobs, const TaskManagerList& task_managers);

}  // namespace flow
