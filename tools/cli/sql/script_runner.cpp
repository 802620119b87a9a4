#include "tools/cli/sql/script_runner.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "actors/command_line/job_main.hpp"
#include "libflow/plan/state_path.hpp"
#include "libflow/sql/data/spelling.hpp"
#include "libflow/sql/syntax/secrets.hpp"

namespace flow::sql {
namespace {

bool is_live_source(const Node& node) {
  return node.source && (!node.source->traits().finite || node.source->traits().reads_standard_input);
}

Plan plan_for(const Query& query, ResultFormat format) {
  Plan plan;
  if (std::optional<RowStream> rows = query.add_to(plan)) {
    Node sink = result_sink(rows->fields, rows->updating, format, std::ranges::any_of(plan.nodes(), is_live_source));
    sink.inputs = std::move(rows->connections);
    plan.add(std::move(sink));
  }
  return plan;
}

std::set<std::string> folders_written_by(const Plan& plan) {
  std::set<std::string> folders;
  for (const Node& node : plan.nodes()) {
    if (node.sink && node.sink->folder)
      folders.insert((std::filesystem::absolute(*node.sink->folder) / "").lexically_normal());
  }
  return folders;
}

/// Adds the plan's folders to those that are `written`. A job has one rule for all its folders, so it cannot both add
/// to one and replace another.
void check_overwrite_spares(std::set<std::string>& written, const Plan& plan) {
  std::set<std::string> folders = folders_written_by(plan);
  const std::size_t all = folders.size();
  written.merge(folders);
  if (folders.empty() || folders.size() == all) return;
  throw Error("with --overwrite, a statement set would remove what an earlier INSERT writes to " + *folders.begin() +
              "\n  Move that INSERT into the set, or write that table outside it.");
}

bool has_lasting_output(const Plan& plan) {
  return std::ranges::any_of(plan.nodes(),
                             [](const Node& node) { return node.sink && node.sink->life == OutputLife::durable; });
}

bool reads_standard_input(const Plan& plan) {
  return std::ranges::any_of(
      plan.nodes(), [](const Node& node) { return node.source && node.source->traits().reads_standard_input; });
}

/// What names a query's state. As with flags, a job may resume with another parallelism or other checkpoints, and
/// with a new password.
std::string identity_of(const Query& query) {
  std::string identity;
  for (const std::string& statement : query.definition()) {
    const Text key = Text(statement).substr(statement.find('\'') + 1);
    const bool tunes = in_capitals(statement.substr(0, 3)) == "SET" &&
                       (key.starts_with("parallelism.") || key.starts_with("execution.checkpointing."));
    if (!tunes) identity += without_secret_properties(statement) + ';';
  }
  return identity;
}

Job job_for(const Query& query, const Plan& plan) { return Job("sql", {identity_of(query)}, plan); }

}  // namespace

int ScriptRunner::run(std::string script, std::string name) {
  std::vector<std::pair<Session::Outcome, Plan>> steps;
  std::vector<std::string> lasting_jobs;
  std::size_t jobs = 0;
  std::set<std::string> to_be_written = written_;
  for (const Statement& statement : parse_script(std::move(script), std::move(name))) {
    auto& [outcome, plan] = steps.emplace_back(session_.execute(statement), Plan());
    if (const auto* query = std::get_if<Query>(&outcome)) {
      ++jobs;
      plan = plan_for(*query, format_);
      if (invocation_.options.if_output_exists == IfOutputExists::overwrite)
        check_overwrite_spares(to_be_written, plan);
      if (has_lasting_output(plan)) lasting_jobs.push_back(state_path(job_for(*query, plan), invocation_.options));
    }
  }
  if (std::ranges::count_if(steps, reads_standard_input, &std::pair<Session::Outcome, Plan>::second) > 1) {
    throw Error(
        "standard input can be read only once, but several queries read it\n  Save it to a file, and read that.");
  }
  if (jobs > 1 && !invocation_.options.from_savepoint.empty()) {
    throw Error("a savepoint belongs to one job, but the script has several\n  Leave out the other queries.");
  }

  const ScriptProgress progress(local_file_system(), invocation_.options.state_dir, lasting_jobs);
  if (invocation_.options.fresh && sees_jobs_finish()) progress.forget();
  std::size_t lasting = 0;
  for (const auto& [outcome, plan] : steps) {
    if (const auto* listing = std::get_if<Listing>(&outcome)) print(*listing);
    const auto* query = std::get_if<Query>(&outcome);
    if (query == nullptr) continue;
    const std::optional<int> exit_code = has_lasting_output(plan) && sees_jobs_finish()
                                             ? run_once(*query, plan, progress, lasting++)
                                             : run(*query, plan);
    if (exit_code) return *exit_code;
    written_.merge(folders_written_by(plan));
  }
  return 0;
}

std::optional<int> ScriptRunner::run_once(const Query& query, const Plan& plan, const ScriptProgress& progress,
                                          std::size_t job) {
  if (progress.has_finished(job)) {
    std::cerr << "skipping INSERT " << job + 1 << ", which finished in a run that was cut short; --fresh starts over\n";
  } else {
    progress.note_start(job);
    if (const std::optional<int> exit_code = run(query, plan)) return exit_code;
  }
  progress.note_finished(job);
  return std::nullopt;
}

std::optional<int> ScriptRunner::run(const Query& query, const Plan& plan) {
  std::string definition;
  for (const std::string& statement : query.definition()) definition += statement + "\n;";
  const std::set<std::string> folders = folders_written_by(plan);
  const bool appends = !folders.empty() && std::ranges::includes(written_, folders);

  Options settings;
  query.configure(settings);
  Invocation invocation = apply_flags_(settings);
  if (appends) invocation.options.if_output_exists = IfOutputExists::append;
  // These words are shown, as the command that repeats a simulation.
  invocation.words = command_for("--execute=" + without_secret_properties(definition), appends);

  // What follows a job that was stopped would find only part of its output.
  bool goes_on = !sees_jobs_finish();
  const int exit_code = job_main(
      invocation, {command_for("--file=-", appends), definition}, [&](Job& job) { job = job_for(query, plan); },
      [&](const Summary&) { goes_on = true; });
  return exit_code == 0 && goes_on ? std::nullopt : std::optional(exit_code);
}

std::vector<std::string> ScriptRunner::command_for(std::string script, bool appends) const {
  std::vector<std::string> words = {program_, "sql", std::move(script)};
  words.append_range(flags_);
  if (appends) {
    std::erase(words, "--overwrite");
    words.emplace_back("--append");
  }
  return words;
}

void ScriptRunner::print(const Listing& listing) const {
  const bool is_one_text =
      listing.names.size() == 1 && listing.rows.size() == 1 && listing.rows[0][0].value_or("").contains('\n');
  if (format_ == ResultFormat::table && is_one_text) {
    std::cout << *listing.rows[0][0] << (listing.rows[0][0]->ends_with('\n') ? "" : "\n");
  } else {
    std::cout << format_result(listing.names, listing.rows, format_);
  }
  std::cout.flush();
}

}  // namespace flow::sql
