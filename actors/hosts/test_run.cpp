#include "libflow/testing/test_run.hpp"

#include <sstream>

#include <caf/event_based_actor.hpp>

#include "actors/hosts/local_job.hpp"
#include "actors/hosts/virtual_system.hpp"

namespace flow {
namespace {

Options fit_for_virtual_time(Options options) {
  options.parallelism = std::max(options.parallelism, 1U);
  options.web_port.reset();
  return options;
}

}  // namespace

struct TestRun::State {
  State(const Job& topology, const TestOptions& test)
      : system(test.now, real_environment().random.next(), test.files != nullptr ? *test.files : local_file_system(),
               printed),
        job(system.system(), system.host(), topology, fit_for_virtual_time(test.options),
            {.on_warning = [](const std::string&) {}, .on_progress = [](const Summary&) {}}, [this] { ended = true; }) {
  }

  std::ostringstream printed;
  bool ended = false;
  VirtualSystem system;
  LocalJob job;
};

TestRun::TestRun(const Job& job, const TestOptions& options) : state_(std::make_unique<State>(job, options)) {
  state_->system.settle();
}

TestRun::~TestRun() = default;

void TestRun::settle() { advance(Duration(0)); }

void TestRun::advance(Duration span) {
  state_->system.advance(span);
  if (state_->ended) state_->job.conclude();
}

Summary TestRun::finish() {
  const Timestamp deadline = now() + std::chrono::hours(1);
  for (settle(); !state_->ended; advance(Duration(100))) {
    if (now() >= deadline) throw Error("the job has not ended\n  Close its test sources before finish().");
  }
  return summary();
}

Summary TestRun::cancel() {
  state_->job.cancel();
  return finish();
}

Summary TestRun::stop() {
  state_->job.cancel(true);
  return finish();
}

JobDetails TestRun::details() {
  JobDetails details;
  state_->system.system().spawn([&job = state_->job, &details](caf::event_based_actor* self) -> caf::behavior {
    self->send(job.job_manager(), RequestJobDetails{job.id()});
    return {[self, &details](JobDetails& answer) {
      details = std::move(answer);
      self->quit();
    }};
  });
  state_->system.settle();
  return details;
}

Timestamp TestRun::now() const { return state_->system.now(); }
Summary TestRun::summary() const { return state_->job.log().summary(); }
std::string TestRun::printed() const { return state_->printed.str(); }

}  // namespace flow
