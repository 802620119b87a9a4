#include "actors/cluster/submission.hpp"

#include <future>
#include <iostream>

#include <caf/send.hpp>
#include <fmt/core.h>

#include "actors/client/client.hpp"
#include "actors/cluster/cluster_node.hpp"
#include "actors/cluster/conversation.hpp"
#include "actors/dispatcher/dispatcher.hpp"
#include "actors/hosts/machine.hpp"
#include "actors/storage/executable_cache.hpp"
#include "actors/storage/state_claim.hpp"
#include "libflow/checkpoint/job_token.hpp"
#include "libflow/checkpoint/state_folder.hpp"
#include "libflow/connectors/print_sink.hpp"
#include "libflow/plan/compile.hpp"
#include "libflow/plan/scaling.hpp"
#include "libflow/plan/state_path.hpp"
#include "libflow/report/job_words.hpp"
#include "libflow/report/run_log.hpp"

namespace flow {
namespace {

namespace fs = std::filesystem;

constexpr const char* own_executable = "/proc/self/exe";

bool is_tied_to_this_process(const Node& node) {
  if (node.sink) return node.sink->tied_to_process || node.sink->life == OutputLife::in_process;
  if (!node.source) return false;
  const SourceTraits traits = node.source->traits();
  const std::string path = traits.path.value_or("");
  return traits.tied_to_process || path == "/dev/stdin" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/");
}

void check_that_it_can_leave_this_process(const Program& program) {
  for (const Node& node : program.nodes) {
    if (!is_tied_to_this_process(node)) continue;
    throw Error(fmt::format(
        "\"{}\" is tied to this process, and on a cluster the job runs in others\n  Use files, or run it without -m.",
        *node.name));
  }
  // It may be rescaled later.
  const JobGraph spread = at_parallelism(program.graph, max_parallelism);
  for (std::uint32_t index = 0; index < spread.edges.size(); ++index) {
    const JobEdge& edge = spread.edges[index];
    const bool stays_in_its_slot = edge.distribution == Distribution::pointwise ||
                                   (spread[edge.from].parallelism == 1 && spread[edge.to].parallelism == 1);
    if (stays_in_its_slot || program.wire_types(index).make_records({})->serializable()) continue;
    throw Error(
        fmt::format("the records from \"{}\" to \"{}\" may have to cross the network, and flow cannot serialize them\n"
                    "  Give their type a BOOST_DESCRIBE_STRUCT line.",
                    spread[edge.from].name, spread[edge.to].name));
  }
}

Executable upload(ClusterNode& node) {
  Executable executable = identify_executable(own_executable);
  Conversation dispatcher(node, dispatcher_address);
  caf::message next = caf::make_message(OfferExecutable{executable});
  for (;;) {
    const caf::message answer =
        dispatcher.ask_for_any(std::move(next), Conversation::for_up_to(Conversation::usual_wait));
    if (!answer.match_elements<RequestChunk>()) return executable;
    next = caf::make_message(Chunk{read_chunk(own_executable, answer.get_as<RequestChunk>(0).offset)});
  }
}

/// Gives the job a place for checkpoints that all machines can find, and leaves its tokens.
void share_folders(SubmitJob& job, const Program& program, const fs::path& state_folder, FileSystem& files) {
  RecoveryPlan& plan = job.recovery;
  job.launch.resumable = !plan.checkpoints.empty();
  if (!job.launch.resumable) plan.checkpoints = state_folder / ("checkpoints-" + to_string(job.job));
  for (std::string* path : {&plan.checkpoints, &plan.savepoints, &plan.start_from}) {
    if (!path->empty()) *path = fs::absolute(*path);
  }
  job.launch.state_folder = fs::absolute(state_folder);
  leave_token(files, state_folder, FolderAccess::owner_only, job.job);
  for (const Node& node : program.nodes) {
    if (!node.sink || !node.sink->folder || node.sink->folder->starts_with(state_folder.string())) continue;
    job.launch.output_folders.push_back(fs::absolute(*node.sink->folder));
    leave_token(files, *node.sink->folder, FolderAccess::usual, job.job);
  }
}

void show(const WorkerOutput& output, const Environment& environment) {
  if (output.is_error) {
    std::cerr << output.text;
  } else {
    print_lines(output.text, environment);
  }
}

/// Returns when the job has ended, or been left running.
void follow(ClusterNode& node, const SubmitJob& job, const std::shared_ptr<RunLog>& log, const Monitor& monitor,
            const Submission& submission) {
  const auto over = std::make_shared<std::promise<void>>();
  JobListener listener;
  listener.on_warning = std::bind_front(&RunLog::add_warning, log);
  listener.on_output = [](const WorkerOutput& output) { show(output, real_environment()); };
  if (monitor.on_progress) listener.on_progress = std::bind_front(&RunLog::add_progress, log);
  listener.on_status = [&submission, log, over, parallelism = job.graph.parallelism,
                        heard = false](const JobStatusChanged& change) mutable {
    if (heard && submission.detached) return;
    if (!std::exchange(heard, true) && !change.failure) submission.on_submitted(change.job, parallelism);
    log->add(change);
    if (is_terminal(change.status) || submission.detached) over->set_value();
  };
  std::future<void> end = over->get_future();
  const ClientActor client = spawn_client(node.system(), node.host(), dispatcher_address, job, listener);
  const std::stop_callback on_stop(monitor.stop,
                                   [&] { caf::anon_send(client, CancelJob{{}, monitor.stop_with_savepoint}); });
  end.wait();
  caf::anon_send_exit(client, caf::exit_reason::user_shutdown);
  caf::scoped_actor(node.system())->wait_for(client);
}

}  // namespace

Summary run_on_cluster(const Job& job, Options options, const Monitor& monitor, const Submission& submission) {
  options.parallelism = std::max(options.parallelism, 1U);
  ClusterNode node(read_key(key_file()), 1);
  node.dial_job_manager(submission.job_manager);
  const Environment& environment = node.host().environment;
  SubmitJob submitted{static_cast<JobId>(environment.random.next()), {}};
  submitted.launch.executable = upload(node);
  submitted.launch.words = submission.words;
  submitted.launch.input = submission.input;
  submitted.launch.working_folder = fs::current_path();
  submitted.launch.detached = submission.detached;

  std::shared_ptr<RunLog> log;
  {
    // Held only briefly: the Dispatcher takes it next.
    const StateFolder state(job, options, environment, executable_fingerprint);
    const auto program = compile(job, options, state.run_name());
    check_that_it_can_leave_this_process(*program);
    submitted.graph = program->graph;
    submitted.recovery = state.plan();
    share_folders(submitted, *program, state_path(job, options), environment.files);
    if (monitor.on_resume && !state.resume_notice().empty()) monitor.on_resume(state.resume_notice());
    log = std::make_shared<RunLog>(program, environment, monitor);
  }
  follow(node, submitted, log, monitor, submission);
  // A job that the JobManager has refused has nobody else to tidy up after it.
  if (is_terminal(log->summary().status)) remove_tokens(submitted);
  return log->outcome();
}

}  // namespace flow
