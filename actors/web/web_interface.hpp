#pragma once

#include <atomic>
#include <chrono>

#include "actors/web/job_control.hpp"
#include "actors/web/savepoint_triggers.hpp"
#include "actors/web/web_server.hpp"

namespace flow {

/// The dashboard, Flink's REST API and `/metrics`, for a cluster's JobManager or for a local job's.
class WebInterface {
 public:
  /// Takes the first of the ports that is free, where 0 means any. `announce` gets the link, which ends in the token,
  /// before that opens. Requests wait until `serve`.
  WebInterface(JobControl control, std::span<const std::uint16_t> ports,
               const std::function<void(const std::string&)>& announce);

  void serve();
  /// Waits a few seconds at most while someone is polling, so that they learn how a local job has ended.
  void linger() const;

 private:
  using SteadyClock = std::chrono::steady_clock;

  HttpResponse answer(const HttpRequest& request);

  JobControl control_;
  SavepointTriggers triggers_{control_};
  std::string token_;
  std::atomic<SteadyClock::time_point> last_request_ = SteadyClock::time_point::min();
  /// Last, since its threads use the others.
  WebServer server_;
};

}  // namespace flow
