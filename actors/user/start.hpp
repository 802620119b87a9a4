#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/send.hpp>
#include <caf/type_id.hpp>

#include "actors/user/scheduler_settings.hpp"
#include "actors/user/user_actor.hpp"
#include "libflow/api/run.hpp"

namespace flow {

// The CAF type ids that flow reserves. Keep the application's own outside this range.
inline constexpr caf::type_id_t first_type_id = 60'000;
inline constexpr caf::type_id_t last_type_id = 60'999;

/// What `JobHandle::notify` sends, and `on_end` is called with.
struct JobEnded {
  /// Its status is `finished`, `canceled` or `failed`.
  Summary summary;
  /// Why it failed, if it did.
  std::optional<std::string> failure = {};
};

}  // namespace flow

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(flow::JobEnded)

namespace flow {

class StartedJob;

/// A job that `start` has started. Copies stand for the same job, which runs on if all are dropped.
/// Any thread may use it, and only `wait` blocks.
class JobHandle {
 public:
  explicit JobHandle(std::shared_ptr<StartedJob> job) : job_(std::move(job)) {}

  /// Cancels the job, unless it has ended.
  void stop() const;

  /// Calls `callback` once: at the job's end, on a thread of its own, or right here if that has passed.
  /// It must not throw or call `wait`.
  void on_end(std::function<void(const JobEnded&)> callback) const;

  /// Sends `actor` a `JobEnded` at the job's end.
  template <class Handle>
  void notify(Handle actor) const {
    static_assert(Handles<Handle, caf::reacts_to<JobEnded>>,
                  "flow: notify needs a caf::actor, or a typed actor with caf::reacts_to<flow::JobEnded>");
    on_end([actor = std::move(actor)](const JobEnded& end) { caf::anon_send(actor, end); });
  }

  /// For code outside actors: blocks until the job has ended and its callbacks have returned.
  /// Throws `JobFailed` if it failed.
  Summary wait() const;

 private:
  std::shared_ptr<StartedJob> job_;
};

/// Starts the job on the system's threads, and returns at once. The system cannot shut down until the job has ended.
/// Throws an `Error` if the job cannot start, or the scheduler would starve it: see `configure_scheduler`.
JobHandle start(caf::actor_system& system, const Job& job, const Options& options = {}, const Monitor& monitor = {});

}  // namespace flow
