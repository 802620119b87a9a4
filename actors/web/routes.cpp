#include "actors/web/routes.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "actors/web/json.hpp"
#include "actors/web/page.hpp"
#include "actors/web/page_data.hpp"
#include "actors/web/prometheus.hpp"
#include "actors/web/rest_recovery.hpp"
#include "libflow/report/job_words.hpp"

namespace flow {
namespace {

using boost::json::object;

/// A request, and what its path names.
struct Call {
  const HttpRequest& request;
  const JobControl& control;
  SavepointTriggers& triggers;
  /// What stands for each `:` and `*` of the route.
  std::vector<std::string> names;

  JobOverview overview() const {
    for (JobOverview& each : control.jobs()) {
      if (to_string(each.latest.job) == names.at(0)) return std::move(each);
    }
    throw HttpError(HttpStatus::not_found, fmt::format("Job {} not found.", names.at(0)));
  }

  KnownJob job() const { return control.look_into(overview()); }

  std::vector<KnownJob> all_jobs() const {
    std::vector<KnownJob> jobs;
    for (JobOverview& each : control.jobs()) jobs.push_back(control.look_into(std::move(each)));
    return jobs;
  }
};

HttpResponse list(std::string_view name, const auto& items, auto convert) {
  return json_response(object{{name, array_of(items, convert)}});
}

template <auto Page>
HttpResponse of_job(const Call& call) {
  return json_response(Page(call.job()));
}

template <auto Page>
HttpResponse of_vertex(const Call& call) {
  const KnownJob job = call.job();
  for (std::uint32_t index = 0; index < job.details.vertices.size(); ++index) {
    if (rest::id_of(VertexId{index}) == call.names.at(1)) return json_response(Page(job, VertexId{index}));
  }
  throw HttpError(HttpStatus::not_found, fmt::format("Vertex {} not found.", call.names.at(1)));
}

HttpResponse task_manager(const Call& call) {
  for (const TaskManagerOverview& each : call.control.task_managers()) {
    if (each.address == call.names.at(0)) return json_response(rest::task_manager(each));
  }
  throw HttpError(HttpStatus::not_found, fmt::format("TaskManager {} not found.", call.names.at(0)));
}

HttpResponse exceptions(const Call& call) {
  std::size_t most = 20;
  if (const auto query = call.request.query(); query.contains("maxExceptions")) {
    const std::string_view text = query.at("maxExceptions");
    if (const auto [end, fault] = std::from_chars(text.begin(), text.end(), most);
        fault != std::errc() || end != text.end())
      throw HttpError(HttpStatus::bad_request, R"(The parameter "maxExceptions" must be a whole number.)");
  }
  return json_response(rest::exceptions(call.job(), most));
}

HttpResponse cancel(const Call& call) {
  if (const auto query = call.request.query(); query.contains("mode") && query.at("mode") != "cancel") {
    throw HttpError(HttpStatus::bad_request,
                    R"(The parameter "mode" can only be cancel. To stop with a savepoint, POST to /jobs/:id/stop.)");
  }
  if (!call.request.body.empty() && call.request.body != "{}")
    throw HttpError(HttpStatus::bad_request, "This request takes no body.");
  const JobId job = call.overview().latest.job;
  try {
    call.control.end({job});
  } catch (const Outage&) {
    throw;
  } catch (const Error& refusal) {
    throw HttpError(HttpStatus::conflict, fmt::format("The job cannot be canceled: {}.", refusal.what()));
  }
  return json_response(object(), HttpStatus::accepted);
}

template <auto ReadBody>
HttpResponse trigger_savepoint(const Call& call) {
  const JobOverview job = call.overview();
  return json_response(object{{"request-id", call.triggers.start(job, ReadBody(call.request.body))}},
                       HttpStatus::accepted);
}

HttpResponse savepoint_status(const Call& call) {
  const auto outcome = call.triggers.find(call.overview().latest.job, call.names.at(1));
  if (!outcome) throw HttpError(HttpStatus::not_found, fmt::format("Trigger {} not found.", call.names.at(1)));
  return json_response(rest::savepoint(*outcome));
}

HttpResponse metrics(const Call& call) {
  return {HttpStatus::ok, "text/plain; version=0.0.4; charset=utf-8",
          prometheus_metrics(call.all_jobs(), call.control.task_managers())};
}

HttpResponse flink_overview(const Call& call) {
  return json_response(rest::overview(call.control.jobs(), call.control.task_managers()));
}

HttpResponse own_overview(const Call& call) {
  return json_response(overview_data(call.all_jobs(), call.control.task_managers(), call.control.is_local()));
}

struct Route {
  std::string_view method;
  /// `:` stands for one part, and `*` for all the rest.
  std::vector<std::string_view> path;
  HttpResponse (*answer)(const Call&);
  /// The one query parameter that it takes, besides the token.
  std::string_view parameter = {};
};

const std::vector<Route>& routes() {
  static const std::vector<Route> all = {
      {"GET", {}, [](const Call&) { return dashboard_page(); }},
      {"GET", {"flow", "overview"}, own_overview},
      {"GET",
       {"flow", "jobs", ":"},
       [](auto& call) { return json_response(job_data(call.job(), call.control.is_local())); }},
      {"GET", {"metrics"}, metrics},

      {"GET", {"config"}, [](const Call&) { return json_response(rest::config()); }},
      {"GET", {"overview"}, flink_overview},
      {"GET", {"jobs"}, [](auto& call) { return list("jobs", call.control.jobs(), rest::job_id_and_status); }},
      {"GET", {"jobs", "overview"}, [](auto& call) { return list("jobs", call.all_jobs(), rest::job_summary); }},
      {"GET", {"jobs", ":"}, of_job<rest::job>},
      {"PATCH", {"jobs", ":"}, cancel, "mode"},
      {"GET", {"jobs", ":", "status"}, of_job<rest::status>},
      {"GET", {"jobs", ":", "plan"}, of_job<rest::plan>},
      {"GET", {"jobs", ":", "exceptions"}, exceptions, "maxExceptions"},
      {"GET", {"jobs", ":", "checkpoints"}, of_job<rest::checkpoints>},
      {"GET", {"jobs", ":", "vertices", ":"}, of_vertex<rest::vertex>},
      {"GET", {"jobs", ":", "vertices", ":", "watermarks"}, of_vertex<rest::watermarks>},
      {"GET", {"jobs", ":", "vertices", ":", "backpressure"}, of_vertex<rest::backpressure>},
      {"POST", {"jobs", ":", "savepoints"}, trigger_savepoint<read_savepoint_request>},
      {"POST", {"jobs", ":", "stop"}, trigger_savepoint<read_stop_request>},
      {"GET", {"jobs", ":", "savepoints", ":"}, savepoint_status},
      {"GET",
       {"taskmanagers"},
       [](auto& call) { return list("taskmanagers", call.control.task_managers(), rest::task_manager); }},
      // A TaskManager's id has a slash in it.
      {"GET", {"taskmanagers", "*"}, task_manager},
  };
  return all;
}

/// What stands for the pattern's placeholders, or nothing if the path is another.
std::optional<std::vector<std::string>> match(std::span<const std::string_view> pattern,
                                              std::span<const std::string> path) {
  std::vector<std::string> names;
  for (const std::string_view part : pattern) {
    if (path.empty() || (part != ":" && part != "*" && part != path.front())) return std::nullopt;
    const std::size_t taken = part == "*" ? path.size() : 1;
    if (part == ":" || part == "*") names.push_back(fmt::format("{}", fmt::join(path.first(taken), "/")));
    path = path.subspan(taken);
  }
  return path.empty() ? std::optional(names) : std::nullopt;
}

void refuse_other_parameters(const HttpRequest& request, std::string_view taken) {
  for (const auto& [name, value] : request.query()) {
    if (name != "token" && name != taken)
      throw HttpError(HttpStatus::bad_request,
                      fmt::format(R"(The parameter "{}" is not known to this request.)", name));
  }
}

}  // namespace

HttpResponse route(const HttpRequest& request, const JobControl& control, SavepointTriggers& triggers) {
  std::vector<std::string> path = request.path();
  if (path.size() > 1 && path.front() == "v1") path.erase(path.begin());
  std::vector<std::string_view> methods;
  for (const Route& each : routes()) {
    auto names = match(each.path, path);
    if (!names) continue;
    methods.push_back(each.method);
    if (each.method != request.method) continue;
    refuse_other_parameters(request, each.parameter);
    return each.answer({request, control, triggers, std::move(*names)});
  }
  if (methods.empty()) throw HttpError(HttpStatus::not_found, fmt::format("Not found: /{}", fmt::join(path, "/")));
  methods.erase(std::ranges::unique(methods).begin(), methods.end());
  throw HttpError(HttpStatus::method_not_allowed, fmt::format("This path takes {}.", fmt::join(methods, " or ")));
}

}  // namespace flow
