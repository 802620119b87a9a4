#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "libflow/options.hpp"
#include "libflow/sql/row_stream.hpp"
#include "libflow/sql/syntax/parser.hpp"

namespace flow::sql {

class UserFunctions;

/// A checked SELECT, INSERT or statement set. It can be added to any number of plans, and is the same in each.
class Query {
 public:
  struct Parts;
  explicit Query(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  /// Applies what SET has said.
  void configure(Options& options) const;
  /// Returns a SELECT's rows, which the caller must give a sink. An INSERT brings its own.
  std::optional<RowStream> add_to(Plan& plan) const;
  /// The statements that define it, as they were written: its own, and each SET, CREATE and DROP before it.
  const std::vector<std::string>& definition() const;

 private:
  std::shared_ptr<const Parts> parts_;
};

/// The answer to SHOW, DESCRIBE, EXPLAIN or SET. An empty optional is NULL.
struct Listing {
  std::vector<std::string> names;
  std::vector<std::vector<std::optional<std::string>>> rows = {};
};

/// Tables, views and settings, and the statements that use and change them. It reads no data and runs no job.
class Session {
 public:
  /// Empty for a statement that has only changed the session.
  using Outcome = std::variant<std::monostate, Listing, Query>;

  explicit Session(std::shared_ptr<const UserFunctions> functions = {});
  Session(Session&&) noexcept;
  Session& operator=(Session&&) noexcept;
  ~Session();

  /// Throws a `ScriptError`, and then leaves the session as it was.
  Outcome execute(const Statement& statement);
  /// Makes a table of a stream. Queries that read it must be added to that stream's plan.
  void add_table(const std::string& name, RowStream stream);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace flow::sql
