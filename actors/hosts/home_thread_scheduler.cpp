#include "actors/hosts/home_thread_scheduler.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

#include <caf/actor_system.hpp>
#include <caf/policy/unprofiled.hpp>
#include <caf/scheduler/coordinator.hpp>

#include "actors/home_thread.hpp"

namespace flow {
namespace {

class RunQueues {
 public:
  explicit RunQueues(const caf::scheduler::abstract_coordinator*) {}

  void push(caf::resumable* job, std::size_t thread_count) {
    const auto* actor = dynamic_cast<const HasHomeThread*>(job);
    const std::scoped_lock lock(mutex_);
    threads_.resize(thread_count);
    Thread& home = threads_[actor != nullptr ? actor->home % thread_count : 0];
    (actor != nullptr ? home.jobs : homeless_).push_back(job);
    if (home.asleep) {
      home.wake();
    } else if (const auto idle = std::ranges::find(threads_, true, &Thread::asleep); idle != threads_.end()) {
      idle->wake();
    }
  }

  caf::resumable* pop(std::size_t thread, std::size_t thread_count) {
    std::unique_lock lock(mutex_);
    threads_.resize(thread_count);
    Thread& self = threads_[thread];
    while (true) {
      // The homeless steer jobs, so they go first; but only every other turn, as an application's actors may never
      // rest.
      self.served_homeless = !self.served_homeless && !homeless_.empty();
      if (self.served_homeless) return take(homeless_);
      for (std::size_t distance = 0; distance < thread_count; ++distance) {
        Jobs& jobs = threads_[(thread + distance) % thread_count].jobs;
        if (!jobs.empty()) return take(jobs);
      }
      if (!homeless_.empty()) continue;
      self.asleep = true;
      self.alarm.wait(lock, [&] { return !self.asleep; });
    }
  }

  /// Once all threads have stopped.
  void drain(auto visit) {
    while (!homeless_.empty()) visit(take(homeless_));
    for (Thread& thread : threads_) {
      while (!thread.jobs.empty()) visit(take(thread.jobs));
    }
  }

 private:
  using Jobs = std::deque<caf::resumable*>;

  struct Thread {
    Jobs jobs;
    std::condition_variable alarm;
    bool asleep = false;
    bool served_homeless = false;

    void wake() {
      asleep = false;
      alarm.notify_one();
    }
  };

  static caf::resumable* take(Jobs& jobs) {
    caf::resumable* job = jobs.front();
    jobs.pop_front();
    return job;
  }

  std::mutex mutex_;
  Jobs homeless_;
  /// Sized on first use: CAF builds this before it knows the number of threads.
  std::deque<Thread> threads_;
};

/// The interface that CAF's scheduler calls.
struct HomeThreadPolicy : caf::policy::unprofiled {
  using coordinator_data = RunQueues;
  struct NoData {
    explicit NoData(const caf::scheduler::abstract_coordinator*) {}
  };
  using worker_data = NoData;

  static void central_enqueue(auto* pool, caf::resumable* job) { pool->data().push(job, pool->num_workers()); }
  static void external_enqueue(auto* worker, caf::resumable* job) { central_enqueue(worker->parent(), job); }
  static void internal_enqueue(auto* worker, caf::resumable* job) { central_enqueue(worker->parent(), job); }
  static void resume_job_later(auto* worker, caf::resumable* job) { central_enqueue(worker->parent(), job); }
  static caf::resumable* dequeue(auto* worker) {
    return worker->parent()->data().pop(worker->id(), worker->parent()->num_workers());
  }
  static void foreach_resumable(auto*, auto) {}
  static void foreach_central_resumable(auto* pool, auto visit) { pool->data().drain(visit); }
};

}  // namespace

void use_home_thread_scheduler(caf::actor_system_config& config, std::size_t threads) {
  config.set("scheduler.max-threads", threads);
  config.set("scheduler.max-throughput", 16);
  config.module_factories.emplace_back(
      [](caf::actor_system& system) { return new caf::scheduler::coordinator<HomeThreadPolicy>(system); });
}

}  // namespace flow
