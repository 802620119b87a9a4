#pragma once

// The pages of Flink's REST API, with its field names. A field that has no meaning in flow is left out.

#include <span>

#include <boost/json/value.hpp>

#include "actors/web/job_control.hpp"

namespace flow::rest {

using Json = boost::json::value;

/// How the paths name a vertex.
std::string id_of(VertexId vertex);

Json config();
Json overview(std::span<const JobOverview> jobs, std::span<const TaskManagerOverview> task_managers);
Json task_manager(const TaskManagerOverview& task_manager);

Json job_id_and_status(const JobOverview& job);
Json job_summary(const KnownJob& job);
Json job(const KnownJob& job);
Json status(const KnownJob& job);
Json plan(const KnownJob& job);

Json vertex(const KnownJob& job, VertexId vertex);
Json watermarks(const KnownJob& job, VertexId vertex);
Json backpressure(const KnownJob& job, VertexId vertex);

}  // namespace flow::rest
