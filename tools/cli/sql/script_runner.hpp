#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "actors/command_line/job_flags.hpp"
#include "libflow/sql/connectors/table.hpp"
#include "libflow/sql/session.hpp"
#include "tools/cli/sql/script_progress.hpp"

namespace flow::sql {

/// Runs the statements of one session, each query as a job.
///
/// A job is known by just the statements that define its query. They name its state folder, and a worker that is given
/// them builds the same job and no other.
class ScriptRunner {
 public:
  /// What the command's flags make of these defaults.
  using ApplyFlags = std::function<Invocation(const Options& defaults)>;

  /// `flags` spells the same flags, for another process that is to run one of the jobs.
  ScriptRunner(std::string program, std::vector<std::string> flags, ApplyFlags apply_flags, ResultFormat format)
      : program_(std::move(program)),
        flags_(std::move(flags)),
        apply_flags_(std::move(apply_flags)),
        invocation_(apply_flags_(Options())),
        format_(format) {}

  /// Checks all statements, which may throw an `Error`, and then runs them until one fails. Returns the exit code.
  int run(std::string script, std::string name = {});

 private:
  bool sees_jobs_finish() const { return !invocation_.detached && invocation_.seeds == 0; }
  // These give an exit code, unless the script is to go on.
  std::optional<int> run(const Query& query, const Plan& plan);
  std::optional<int> run_once(const Query& query, const Plan& plan, const ScriptProgress& progress, std::size_t job);
  /// The command by which another process runs one job. `script` is the flag that gives it the statements.
  std::vector<std::string> command_for(std::string script, bool appends) const;
  void print(const Listing& listing) const;

  std::string program_;
  std::vector<std::string> flags_;
  ApplyFlags apply_flags_;
  /// Without any SET.
  Invocation invocation_;
  ResultFormat format_;
  Session session_;
  /// A later INSERT adds to these folders, rather than take them for another run's.
  std::set<std::string> written_;
};

}  // namespace flow::sql
