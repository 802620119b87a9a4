#include "libflow/api/main.hpp"

#include <iostream>
#include <unistd.h>

#include "actors/cluster/submission.hpp"
#include "actors/cluster/worker_main.hpp"
#include "actors/command_line/interruption.hpp"
#include "actors/command_line/job_flags.hpp"
#include "actors/command_line/job_main.hpp"
#include "actors/command_line/simulate_command.hpp"
#include "libflow/report/job_words.hpp"
#include "libflow/runtime/record_error.hpp"

namespace flow {
namespace {

/// Standard error, with a progress line that the next text replaces. Unlike `cerr`, `clog` does not wait for `cout`,
/// which may be the very thing that is stuck.
class Console {
 public:
  void say(const std::string& text) { std::clog << (std::exchange(shows_progress_, false) ? erase_line + text : text); }

  void show_progress(const Summary& summary) {
    shows_progress_ = true;
    std::clog << erase_line + (stop_wrapping + progress_line(summary)) + resume_wrapping;
  }

 private:
  static constexpr const char* erase_line = "\r\033[K";
  // Only the last row of a line that had wrapped could be erased.
  static constexpr const char* stop_wrapping = "\033[?7l";
  static constexpr const char* resume_wrapping = "\033[?7h";
  bool shows_progress_ = false;
};

/// Printed results would run into the progress line if both went to the terminal.
bool has_room_for_progress(const Job& job) {
  const bool prints = std::ranges::find(job.plan().nodes(), "print", &Node::kind) != job.plan().nodes().end();
  return ::isatty(STDERR_FILENO) != 0 && (!prints || ::isatty(STDOUT_FILENO) == 0);
}

Summary submit(const Job& job, const Invocation& invocation, const WorkerCommand& worker, const Monitor& monitor,
               Console& console) {
  const auto announce = [&](JobId id, std::uint32_t parallelism) {
    if (invocation.detached) std::cout << to_string(id) << '\n';
    console.say("submitted as job " + to_string(id) + ", at parallelism " + std::to_string(parallelism) + "\n");
  };
  return run_on_cluster(job, invocation.options, monitor,
                        {invocation.job_manager, worker.words, worker.input, invocation.detached, announce});
}

int run_to_exit(const Invocation& invocation, const WorkerCommand& worker, const std::function<void(Job&)>& build,
                const std::function<void(const Summary&)>& on_finished, Console& console) {
  Job job(invocation.job_name, invocation.arguments);
  build(job);
  if (is_worker_process()) run_as_worker(job, invocation.options, invocation.longest_call);
  if (invocation.seeds > 0) return simulate_to_exit(job, invocation);

  const Interruption interruption;
  Monitor monitor{.on_warning = [&](const std::string& text) { console.say("warning: " + text + "\n"); },
                  .stop = interruption.token(),
                  .stop_with_savepoint = true,
                  .on_resume = [&](const std::string& text) { console.say(text + "\n"); }};
  if (has_room_for_progress(job)) monitor.on_progress = [&](const Summary& summary) { console.show_progress(summary); };

  const Summary summary = invocation.job_manager.empty() ? run(job, invocation.options, monitor)
                                                         : submit(job, invocation, worker, monitor, console);
  if (invocation.detached) return 0;
  console.say(to_string(summary));
  if (summary.status == JobStatus::stopped)
    console.say("To go on from here, run it with -s " + summary.savepoint + "\n");
  if (summary.status != JobStatus::finished) {
    if (interruption.token().stop_requested()) return interruption.exit_code();
    return summary.status == JobStatus::stopped ? 128 + SIGTERM : 1;
  }
  if (on_finished) on_finished(summary);
  return 0;
}

}  // namespace

int job_main(const Invocation& invocation, const WorkerCommand& worker, const std::function<void(Job&)>& build,
             const std::function<void(const Summary&)>& on_finished) {
  Console console;
  try {
    return run_to_exit(invocation, worker, build, on_finished, console);
  } catch (...) {
    console.say(std::string("error: ") + current_error().what() + "\n");
    return 1;
  }
}

int main(int argc, char** argv, const CommandLine& command_line, const std::function<void(Job&)>& build) {
  const auto parsed = parse_job_flags(argc, argv, command_line);
  if (const int* exit_code = std::get_if<int>(&parsed)) return *exit_code;
  const auto& invocation = std::get<Invocation>(parsed);
  return job_main(invocation, {invocation.words}, build, command_line.on_finished);
}

}  // namespace flow
