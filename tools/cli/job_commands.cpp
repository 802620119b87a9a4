#include "tools/cli/job_commands.hpp"

#include <filesystem>
#include <iostream>

#include <CLI/App.hpp>
#include <fmt/core.h>

#include "actors/cluster/child_process.hpp"
#include "actors/cluster/remote_control.hpp"
#include "actors/cluster/savepoint_copy.hpp"
#include "actors/transport/sockets.hpp"
#include "libflow/diagnosis/verdict.hpp"
#include "libflow/report/job_words.hpp"
#include "libflow/state/key_hash.hpp"
#include "libflow/time/time_text.hpp"

namespace flow {
namespace {

namespace fs = std::filesystem;

struct Request {
  std::string job_manager;
  std::string job;
  /// To start from, or to copy to.
  std::string savepoint_path;
  std::uint32_t parallelism = 0;
  bool detached = false;
  bool drain = false;
  bool all = false;
};

/// The job's own `main` submits it, so that there is one way to do so.
[[noreturn]] void run(const Request& request, std::vector<std::string> words) {
  if (words.empty() || words.front().starts_with('-'))
    throw CLI::ValidationError("run", "name the job's executable, after flow's own flags: flow run -p 2 ./my_job ARGS");
  std::vector<std::string> flags;
  const auto names_cluster = [](const std::string& word) { return word == "-m" || word.starts_with("--jobmanager"); };
  if (std::ranges::none_of(words, names_cluster)) flags = {"--jobmanager", request.job_manager};
  if (request.detached) flags.emplace_back("--detached");
  if (request.parallelism > 0) flags.push_back("--parallelism=" + std::to_string(request.parallelism));
  if (!request.savepoint_path.empty()) flags.push_back("--from-savepoint=" + request.savepoint_path);
  words.insert(std::ranges::find(words, "--"), flags.begin(), flags.end());
  if (fs::is_regular_file(words.front())) words.front() = fs::path(".") / words.front();

  ::execvp(words.front().c_str(), pointers_to(words).data());
  throw Error("cannot run " + words.front() + ": " + std::generic_category().message(errno));
}

void list(const Request& request) {
  std::vector<JobOverview> jobs = RemoteControl(request.job_manager).jobs();
  if (!request.all) std::erase_if(jobs, [](const JobOverview& job) { return is_terminal(job.latest.status); });
  if (jobs.empty()) {
    std::cerr << (request.all ? "The cluster has no jobs.\n"
                              : "No job is running. --all shows those that have ended.\n");
    return;
  }
  constexpr auto row = "{:<16}  {:<10}  {:>11}  {:>8}  {:<19}  {}\n";
  std::cout << fmt::format(row, "JOB", "STATUS", "PARALLELISM", "RESTARTS", "SUBMITTED (UTC)", "NAME");
  for (const auto& [name, submitted, latest, restarts] : jobs) {
    const bool lacks_slots = latest.parallelism < latest.wanted_parallelism;
    std::cout << fmt::format(row, to_string(latest.job), to_string(latest.status),
                             lacks_slots ? fmt::format("{} of {}", latest.parallelism, latest.wanted_parallelism)
                                         : std::to_string(latest.parallelism),
                             restarts, to_string(Timestamp::from_seconds(submitted.millis() / 1000)), name);
  }
}

void report(const JobStatusChanged& change) {
  const std::string text = fmt::format("job {} is {}", to_string(change.job), describe(change));
  if (change.status == JobStatus::failed) throw Error(text);
  std::cerr << text << '\n';
}

void print_savepoint(const fs::path& savepoint, const std::string& copy_to) {
  std::cout << copy_savepoint(savepoint, copy_to).string() << '\n';
}

void stop(RemoteControl& cluster, JobId job, const Request& request) {
  JobStatusChanged end =
      cluster.end({.job = job, .with_savepoint = true, .drain = request.drain, .awaits_restart = true});
  const std::string savepoint = std::exchange(end.savepoint, {});
  report(end);
  if (!savepoint.empty()) return print_savepoint(savepoint, request.savepoint_path);
  if (end.status == JobStatus::canceled) throw Error("it had not begun to run, so there is no savepoint");
}

}  // namespace

void add_job_manager_flag(CLI::App& command, std::string& address) {
  // Not CLI11's envname, which would also set the address for each command that was not chosen.
  const char* usual = std::getenv("FLOW_JOBMANAGER");
  address = usual != nullptr && *usual != '\0' ? usual : to_string(HostAndPort{"localhost", default_port});
  command.add_option("-m,--jobmanager", address, "Where the JobManager listens. FLOW_JOBMANAGER sets the default")
      ->capture_default_str()
      ->type_name("HOST:PORT");
}

void add_job_commands(CLI::App& app) {
  const auto request = std::make_shared<Request>();
  const auto add = [&](const std::string& name, const std::string& help, const std::string& example) {
    CLI::App* command = app.add_subcommand(name, help)->footer("Example: flow " + name + " " + example);
    add_job_manager_flag(*command, request->job_manager);
    return command;
  };
  const auto add_for_a_job = [&](const std::string& name, const std::string& help, const std::string& example,
                                 void (*act)(RemoteControl&, JobId, const Request&)) {
    CLI::App* command = add(name, help, example)->callback([request, act, name] {
      RemoteControl cluster(request->job_manager);
      const JobStatusChanged job = cluster.find(request->job);
      if (is_terminal(job.status) && name != "logs" && name != "doctor")
        throw Error(fmt::format("job {} has already ended: it is {}", to_string(job.job), to_string(job.status)));
      prepare_for_savepoint(request->savepoint_path);
      act(cluster, job.job, *request);
    });
    command->add_option("JOB", request->job, "Its id, the start of that, or its name")->required();
    return command;
  };
  const CLI::Validator parallelism_range = CLI::Range(1U, max_parallelism).description("");

  CLI::App* command = add("run", "Submit a job to a cluster: flow run [OPTIONS] EXECUTABLE [ARGS...]",
                          "-d -p 4 ./my_job orders/ totals/");
  command->add_flag("-d,--detached", request->detached, "Print the job's id, and leave it running");
  command->add_option("-p,--parallelism", request->parallelism, "Default: 1")->check(parallelism_range);
  command->add_option("-s,--from-savepoint,--fromSavepoint", request->savepoint_path, "Start from a savepoint")
      ->type_name("PATH");
  command->prefix_command()->callback([request, command] { run(*request, command->remaining()); });

  command = add("list", "List a cluster's jobs", "--all")->callback([request] { list(*request); });
  command->add_flag("-a,--all", request->all, "Also those that have ended");

  add_for_a_job("cancel", "End a job at once. Its last checkpoint stays", "3f9c",
                [](RemoteControl& cluster, JobId job, const Request&) { report(cluster.end({job})); });

  command = add_for_a_job("stop", "End a job with a savepoint, and print where that is", "--drain 3f9c", stop);
  command->add_flag("-d,--drain", request->drain, "First end its input, so that every window and timer fires");
  command
      ->add_option("-p,--savepoint-path,--savepointPath", request->savepoint_path, "Copy the savepoint to this folder")
      ->type_name("DIR");

  command = add_for_a_job("savepoint", "Take a savepoint of a running job, and print where that is", "3f9c",
                          [](RemoteControl& cluster, JobId job, const Request& given) {
                            print_savepoint(cluster.take_savepoint(job), given.savepoint_path);
                          });
  command->add_option("DIR", request->savepoint_path, "Copy it to this folder");

  command = add_for_a_job(
      "rescale", "Change a running job's parallelism", "3f9c 8",
      [](RemoteControl& cluster, JobId job, const Request& given) { report(cluster.rescale(job, given.parallelism)); });
  command->add_option("N", request->parallelism, "The new parallelism")->required()->check(parallelism_range);

  add_for_a_job(
      "doctor", "Say why a job gives no results, too few or too slowly, and what to do", "3f9c",
      [](RemoteControl& cluster, JobId job, const Request&) { std::cout << verdict(cluster.details_of(job)); });

  add_for_a_job("logs", "Show what has happened to a job, and what it has printed", "3f9c",
                [](RemoteControl& cluster, JobId job, const Request&) { std::cout << cluster.log_of(job); });
}

}  // namespace flow
