#include "actors/cluster/worker_brief.hpp"

#include <sys/socket.h>

#include "libflow/types/serialization.hpp"

namespace flow {

// It is there before the worker starts, fits any socket's buffer, and is all that comes until the worker has spoken.

void send_brief(const Descriptor& socket, const WorkerBrief& brief) {
  const Bytes bytes = to_bytes(brief);
  check_call(static_cast<int>(::send(socket.get(), bytes.data(), bytes.size(), 0)), "cannot brief a worker");
}

WorkerBrief receive_brief(const Descriptor& socket) {
  Bytes bytes(4096, '\0');
  bytes.resize(check_call(static_cast<int>(::recv(socket.get(), bytes.data(), bytes.size(), 0)),
                          std::string(worker_variable) + " is set, but no TaskManager has started this process"));
  return from_bytes<WorkerBrief>(bytes);
}

}  // namespace flow
