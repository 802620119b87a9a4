#include "actors/cluster/worker_process.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "actors/cluster/child_process.hpp"

namespace flow {
namespace {

constexpr std::size_t kept_error_bytes = 1000;
constexpr std::chrono::seconds longest_start{60};
constexpr auto longest_suspension = max_missed_heartbeats * heartbeat_interval;

std::string indented(std::string_view text) {
  const std::string lines = '\n' + std::string(text.substr(0, text.find_last_not_of('\n') + 1));
  return boost::replace_all_copy(lines, "\n", "\n    ");
}

}  // namespace

WorkerLeash::WorkerLeash() : bell_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

void WorkerLeash::after_output(const Action& action) {
  const std::scoped_lock lock(mutex_);
  if (released_) return action();
  actions_.push_back(action);
  ::eventfd_write(bell_.get(), 1);
}

void WorkerLeash::set_deadline() {
  const std::scoped_lock lock(mutex_);
  deadline_ = std::min(deadline_, steady_now() + grace);
}

std::vector<WorkerLeash::Action> WorkerLeash::take_actions(bool last) {
  const std::scoped_lock lock(mutex_);
  eventfd_t rings = 0;
  ::eventfd_read(bell_.get(), &rings);
  released_ = last;
  return std::exchange(actions_, {});
}

bool WorkerLeash::is_overdue() const {
  const std::scoped_lock lock(mutex_);
  return steady_now() > deadline_;
}

pid_t WorkerProcess::start(const std::string& file, const Launch& launch, const WorkerBrief& brief) {
  std::array<int, 2> ends{};
  check_call<Outage>(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends.data()),
                     "cannot make a socket");
  link_ = Descriptor(ends[0]);
  const Descriptor workers_end(ends[1]);
  const Descriptor output = output_.take_writing_end();
  const Descriptor errors = errors_.take_writing_end();
  send_brief(link_, brief);
  started_ = last_seen_running_ = steady_now();
  process_ = start_process({.file = file,
                            .words = launch.words,
                            .working_folder = launch.working_folder,
                            .variables = {std::string(worker_variable) + "=1", "PWD=" + launch.working_folder},
                            .input = launch.input,
                            .descriptors = {output.get(), errors.get(), workers_end.get()}});
  return process_;
}

WorkerEnded WorkerProcess::mind() {
  std::optional<int> status;
  while (!status) {
    wait_for_news();
    kill_if_called_for();
    status = reap_process(process_);
    // Taken first: all that was printed before an action was given is then in the pipes.
    const auto actions = leash_.take_actions();
    show(output_.read_lines(), false);
    show(errors_.read_lines(), true);
    for (const WorkerLeash::Action& action : actions) action();
  }
  show(output_.take_unfinished_line(), false);
  show(errors_.take_unfinished_line(), true);
  return explain(*status);
}

void WorkerProcess::wait_for_news() {
  std::array entries{pollfd{link_.get(), POLLIN, 0}, pollfd{output_.descriptor(), POLLIN, 0},
                     pollfd{errors_.descriptor(), POLLIN, 0}, pollfd{leash_.descriptor(), POLLIN, 0}};
  // A process closes its pipes just before it can be reaped.
  const bool is_exiting = output_.descriptor() < 0 && errors_.descriptor() < 0;
  ::poll(entries.data(), entries.size(), is_exiting ? 2 : 200);
  if (entries.front().revents != 0) connect();
}

void WorkerProcess::connect() {
  try {
    network_.join(std::move(link_), Side::accepts, "a worker");
    connected_ = true;
  } catch (const Error&) {
    leash_.set_deadline();
  }
}

void WorkerProcess::kill_if_called_for() {
  if (!is_suspended(process_)) last_seen_running_ = steady_now();
  if (!why_killed_.empty()) return;
  if (leash_.is_overdue()) why_killed_ = "did not stop when it was told to";
  if (steady_now() - last_seen_running_ > longest_suspension) why_killed_ = "was suspended for too long";
  if (!connected_ && steady_now() - started_ > longest_start)
    why_killed_ = "did not come to the end of building its job in time";
  if (!why_killed_.empty()) ::kill(process_, SIGKILL);
}

void WorkerProcess::show(std::string text, bool is_error) {
  if (text.empty()) return;
  if (is_error) {
    last_errors_ += text;
    last_errors_.erase(0, last_errors_.size() - std::min(last_errors_.size(), kept_error_bytes));
  }
  try {
    dispatcher_.ask<OutputShown>(WorkerOutput{attempt_, is_error, std::move(text)},
                                 [this] { return !leash_.is_overdue(); });
  } catch (const Outage&) {
    leash_.set_deadline();
  }
}

WorkerEnded WorkerProcess::explain(int status) const {
  if (!why_killed_.empty())
    return {attempt_, why_killed_ + ", and was killed",
            connected_ || leash_.is_overdue() ? Fault::outage : Fault::doubtful};
  WorkerEnded end{attempt_, {}, connected_ ? Fault::doubtful : Fault::certain};
  if (WIFSIGNALED(status)) {
    const int signal = WTERMSIG(status);
    const char* name = ::sigabbrev_np(signal);
    end.how =
        fmt::format("was ended by signal {} (SIG{}, {})", signal, name != nullptr ? name : "RT", ::strsignal(signal));
    if (signal == SIGKILL) end.how += ", as when its machine runs out of memory";
    // These come from outside, so they say nothing of the job's code.
    if (signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP) end.fault = Fault::outage;
  } else {
    end.how = fmt::format("has exited with status {}", WEXITSTATUS(status));
  }
  if (!connected_) end.how += " before it could run the job";
  if (!last_errors_.empty()) end.how += "\n  Its last output:" + indented(last_errors_);
  return end;
}

}  // namespace flow
