#pragma once

#include <set>
#include <string>
#include <vector>

#include "libflow/sql/connectors/table.hpp"
#include "libflow/sql/session.hpp"

namespace flow::sql {

/// Runs the statements of one session, each query as a job through `flow::main`.
///
/// That job's command line is `flow sql -e` with just the statements that define the query. So its state folder is
/// named by them, and a worker that is started with the same command line builds the same job and no other.
class ScriptRunner {
 public:
  ScriptRunner(std::string program, std::vector<std::string> flags, ResultFormat format)
      : program_(std::move(program)), flags_(std::move(flags)), format_(format) {}

  /// Checks all statements, which may throw an `Error`, and then runs them until one fails. Returns the exit code.
  int run(std::string script, std::string name = {});

 private:
  int run(const Query& query);
  void print(const Listing& listing) const;

  std::string program_;
  std::vector<std::string> flags_;
  ResultFormat format_;
  Session session_;
  /// A later INSERT adds to these folders, rather than take them for another run's.
  std::set<std::string> written_;
};

}  // namespace flow::sql
