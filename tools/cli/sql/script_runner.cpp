#include "tools/cli/sql/script_runner.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "actors/command_line/job_main.hpp"

namespace flow::sql {
namespace {

Plan plan_for(const Query& query, ResultFormat format) {
  Plan plan;
  if (std::optional<RowStream> rows = query.add_to(plan)) {
    Node sink = result_sink(rows->fields, rows->updating, format);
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

}  // namespace

int ScriptRunner::run(std::string script, std::string name) {
  std::vector<Session::Outcome> outcomes;
  for (const Statement& statement : parse_script(std::move(script), std::move(name)))
    outcomes.push_back(session_.execute(statement));
  const auto jobs =
      std::ranges::count_if(outcomes, [](const auto& outcome) { return std::holds_alternative<Query>(outcome); });
  if (jobs > 1 && !invocation_.options.from_savepoint.empty()) {
    throw Error("a savepoint belongs to one job, but the script has several\n  Leave out the other queries.");
  }
  for (const Session::Outcome& outcome : outcomes) {
    if (const auto* listing = std::get_if<Listing>(&outcome)) print(*listing);
    const auto* query = std::get_if<Query>(&outcome);
    if (const std::optional<int> exit_code = query != nullptr ? run(*query) : std::nullopt) return *exit_code;
  }
  return 0;
}

std::optional<int> ScriptRunner::run(const Query& query) {
  Plan plan = plan_for(query, format_);
  std::string definition;
  for (const std::string& statement : query.definition()) definition += statement + "\n;";
  std::vector<std::string> words = {program_, "sql", "--execute=" + definition};
  words.insert(words.end(), flags_.begin(), flags_.end());
  std::set<std::string> folders = folders_written_by(plan);
  if (!folders.empty() && std::ranges::includes(written_, folders)) {
    std::erase(words, "--overwrite");
    words.emplace_back("--append");
  }

  WorkerCommand worker{words, definition};
  worker.words[2] = "--file=-";

  std::string taken;
  CommandLine command_line{.arguments = {{"COMMAND", &taken}, {"--execute", &taken}, {"--format", &taken}}};
  query.configure(command_line.defaults);
  // What follows a job that was stopped would find only part of its output.
  bool goes_on = invocation_.detached || invocation_.seeds > 0;
  command_line.on_finished = [&](const Summary&) { goes_on = true; };
  std::vector<char*> argv(words.size());
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  const int exit_code = job_main(
      static_cast<int>(argv.size()), argv.data(), command_line,
      [&](Job& job) { job = Job("sql", job.arguments(), plan); }, worker);
  if (exit_code != 0 || !goes_on) return exit_code;
  written_.merge(folders);
  return std::nullopt;
}

void ScriptRunner::print(const Listing& listing) const {
  const bool is_one_text =
      listing.names.size() == 1 && listing.rows.size() == 1 && listing.rows[0][0].value_or("").find('\n') != Text::npos;
  if (format_ == ResultFormat::table && is_one_text) {
    std::cout << *listing.rows[0][0] << (listing.rows[0][0]->ends_with('\n') ? "" : "\n");
  } else {
    std::cout << format_result(listing.names, listing.rows, format_);
  }
  std::cout.flush();
}

}  // namespace flow::sql
