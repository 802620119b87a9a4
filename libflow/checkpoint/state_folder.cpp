#include "libflow/checkpoint/state_folder.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "libflow/checkpoint/checkpoint_store.hpp"
#include "libflow/plan/state_path.hpp"
#include "libflow/time/time_text.hpp"

namespace flow {
namespace {

/// Resuming would skip output that only the earlier process had, unless some of it lasts and none is in a container.
bool outlives_its_process(const Job& job) {
  const auto has_sink = [&](OutputLife life) {
    return std::ranges::any_of(job.plan().nodes(),
                               [life](const Node& node) { return node.sink && node.sink->life == life; });
  };
  return has_sink(OutputLife::durable) && !has_sink(OutputLife::in_process);
}

std::string identity_of(const Checkpoint& checkpoint) {
  return fmt::format("{:016x}-{}-{}", checkpoint.lineage.owner, checkpoint.attempt,
                     static_cast<std::uint64_t>(checkpoint.id));
}

}  // namespace

StateFolder::StateFolder(const Job& job, const Options& options, const Environment& environment,
                         const std::function<std::string()>& program)
    : files_(environment.files), state_dir_(options.state_dir), path_(state_path(job, options)) {
  plan_.interval = require_at_least(Duration(0), options.checkpoint_interval, "the checkpoint interval");
  plan_.savepoints = path_ + "/savepoints";
  plan_.lineage = {.owner = environment.random.next(), .started = environment.clock.now(), .program = {}, .origin = {}};
  if (outlives_its_process(job)) {
    plan_.checkpoints = checkpoints_in(path_);
    plan_.lineage.program = fmt::format("{} {}{}", program(), options.time_zone.name(), options.batch ? " batch" : "");
    lock();
  }
  choose_start(options);
}

StateFolder::~StateFolder() {
  if (!lock_) return;
  try {
    files_.remove(plan_.checkpoints);
    files_.remove(path_);
    if (made_state_dir_) files_.remove(state_dir_);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): an empty folder does no harm
  }
}

std::string StateFolder::run_name() const {
  std::string time = to_string(Timestamp::from_seconds(plan_.lineage.started.millis() / 1000));
  std::erase_if(time, [](char letter) { return letter == '-' || letter == ':'; });
  std::ranges::replace(time, ' ', '-');
  return fmt::format("{}-{:06x}", time, plan_.lineage.owner >> 40);
}

void StateFolder::clear() { clear_checkpoints(files_, plan_); }

void StateFolder::lock() {
  try {
    made_state_dir_ = !files_.find(state_dir_);
    // The first checkpoint syncs the rest, which spares a short job the wait.
    const std::string parent = (std::filesystem::path(state_dir_) / "").parent_path().parent_path();
    if (!parent.empty() && !files_.find(parent)) create_durable_folder(files_, parent, FolderAccess::owner_only);
    files_.create_folder(path_, FolderAccess::owner_only);
  } catch (const Error& error) {
    throw Error(
        fmt::format("{}\n  The job keeps its checkpoints there. Choose another place with --state-dir.", error.what()));
  }
  lock_ = files_.try_lock(path_);
  if (!lock_)
    throw Error(fmt::format("the same job is already running, and has {}\n  Wait for it, or stop it first.", path_));
}

void StateFolder::choose_start(const Options& options) {
  const StoredCheckpoints stored = find_checkpoints(files_, plan_);
  plan_.supersedes = stored.highest_id;
  std::optional<Checkpoint> savepoint;
  if (!options.from_savepoint.empty()) savepoint = read_checkpoint(files_, options.from_savepoint);

  if (stored.latest && !options.fresh) {
    std::optional<Checkpoint> latest;
    try {
      latest = read_checkpoint(files_, *stored.latest);
    } catch (const Error&) {
      if (!savepoint) throw;
    }
    const bool same_program = latest && latest->lineage.program == plan_.lineage.program;
    // A command with -s that was killed resumes as any other does.
    if (same_program && (!savepoint || latest->lineage.origin == identity_of(*savepoint))) {
      plan_.lineage.origin = latest->lineage.origin;
      return start_from(*stored.latest, *latest, options.time_zone);
    }
    if (!savepoint) {
      throw Error(fmt::format(
          "an unfinished run of this job was made by another executable, or with another --batch or --time-zone\n"
          "  Carry its state over with -s {}, or start over with --fresh.",
          *stored.latest));
    }
  }
  if (savepoint) {
    plan_.lineage.origin = identity_of(*savepoint);
    start_from(options.from_savepoint, *savepoint, options.time_zone);
  }
}

void StateFolder::start_from(const std::string& path, const Checkpoint& checkpoint, const TimeZone& zone) {
  plan_.start_from = path;
  plan_.lineage.owner = checkpoint.lineage.owner;
  plan_.lineage.started = checkpoint.lineage.started;
  notice_ = fmt::format("resuming from {}, taken at {}", path, to_string(checkpoint.taken, zone));
}

}  // namespace flow
