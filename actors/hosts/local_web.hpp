#pragma once

#include <memory>

#include "actors/host.hpp"
#include "actors/web/web_interface.hpp"

namespace flow {

/// The web port of a local job. It keeps the job's latest status, as a cluster's Dispatcher would.
class LocalWeb {
 public:
  LocalWeb(caf::actor_system& system, const Host& host, const Address& job_manager, JobOverview job, std::uint16_t port,
           const std::function<void(const std::string&)>& on_link);

  /// Returns a listener that notes each change here, and then passes it on. It may outlive this.
  std::function<void(const JobStatusChanged&)> note_before(std::function<void(const JobStatusChanged&)> next) const;

  WebInterface& interface() { return interface_; }

 private:
  struct Latest;

  std::shared_ptr<Latest> latest_;
  WebInterface interface_;
};

}  // namespace flow
