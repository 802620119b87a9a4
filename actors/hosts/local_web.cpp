#include "actors/hosts/local_web.hpp"

#include <iostream>

#include "actors/web/link_line.hpp"

namespace flow {
namespace {

void print_link(const std::string& link) { std::cerr << web_link_line(link); }

}  // namespace

struct LocalWeb::Latest {
  explicit Latest(JobOverview first) : job(std::move(first)) {}

  std::vector<JobOverview> list() {
    const std::scoped_lock lock(mutex);
    return {job};
  }

  void note(const JobStatusChanged& change) {
    const std::scoped_lock lock(mutex);
    job.latest = change;
  }

  std::mutex mutex;
  JobOverview job;
};

LocalWeb::LocalWeb(caf::actor_system& system, const Host& host, const Address& job_manager, JobOverview job,
                   std::uint16_t port, const std::function<void(const std::string&)>& on_link)
    : latest_(std::make_shared<Latest>(std::move(job))),
      interface_(JobControl(system, host.network, job_manager, std::bind_front(&Latest::list, latest_)), {&port, 1},
                 on_link ? on_link : print_link) {}

std::function<void(const JobStatusChanged&)> LocalWeb::note_before(
    std::function<void(const JobStatusChanged&)> next) const {
  return [latest = latest_, next = std::move(next)](const JobStatusChanged& change) {
    latest->note(change);
    next(change);
  };
}

}  // namespace flow
