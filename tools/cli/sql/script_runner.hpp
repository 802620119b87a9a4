#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "actors/command_line/job_flags.hpp"
#include "libflow/sql/connectors/table.hpp"
#include "libflow/sql/session.hpp"
#include "tools/cli/sql/script_progress.hpp"

namespace flow::sql {

/// Runs the statements of one session, each query as a job through `flow::main`.
///
/// That job's command line is `flow sql -e` with just the statements that define the query. So its state folder is
/// named by them, and a worker that is started with the same command line builds the same job and no other.
class ScriptRunner {
 public:
  /// `flags` are for each job, and `invocation` is what they have been parsed to.
  ScriptRunner(std::string program, std::vector<std::string> flags, Invocation invocation, ResultFormat format)
      : program_(std::move(program)), flags_(std::move(flags)), invocation_(std::move(invocation)), format_(format) {}

  /// Checks all statements, which may throw an `Error`, and then runs them until one fails. Returns the exit code.
  int run(std::string script, std::string name = {});

 private:
  bool sees_jobs_finish() const { return !invocation_.detached && invocation_.seeds == 0; }
  // These give an exit code, unless the script is to go on.
  std::optional<int> run(const Query& query, const Plan& plan);
  std::optional<int> run_once(const Query& query, const Plan& plan, const ScriptProgress& progress, std::size_t job);
  void print(const Listing& listing) const;

  std::string program_;
  std::vector<std::string> flags_;
  Invocation invocation_;
  ResultFormat format_;
  Session session_;
  /// A later INSERT adds to these folders, rather than take them for another run's.
  std::set<std::string> written_;
};

}  // namespace flow::sql
