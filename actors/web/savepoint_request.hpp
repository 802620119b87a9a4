#pragma once

// The bodies of Flink's two requests for a savepoint. Each reader throws an `HttpError` that names the field at fault.

#include <string>

namespace flow {

struct SavepointRequest {
  /// Empty unless the client has chosen one, which lets it repeat the request safely.
  std::string trigger;
  /// Empty to leave the savepoint in the job's state folder.
  std::string copy_to;
  bool stops = false;
  bool drains = false;
};

/// Of `POST /jobs/:id/savepoints`.
SavepointRequest read_savepoint_request(const std::string& body);
/// Of `POST /jobs/:id/stop`.
SavepointRequest read_stop_request(const std::string& body);

}  // namespace flow
