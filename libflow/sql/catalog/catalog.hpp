#pragma once

#include <map>
#include <memory>
#include <string>

#include "libflow/sql/catalog/table.hpp"

namespace flow::sql {

struct Relation;

/// The session's tables and views, which share one set of names.
class Catalog {
 public:
  struct Entry {
    /// Null for a view.
    TablePtr table = {};
    /// A view is bound when it is made, and keeps the tables that it had then.
    std::shared_ptr<const Relation> view = {};
    /// The statement that made it.
    std::string text = {};
  };

  explicit Catalog(std::shared_ptr<const UserFunctions> functions) : functions_(std::move(functions)) {}

  bool has(const std::string& name) const { return entries_.contains(name); }
  // These throw a `ScriptError` if the name is not there, or for `add` if it is.
  const Entry& find(const syntax::Name& name) const;
  const TablePtr& table(const syntax::Name& name) const;
  void add(const syntax::Name& name, Entry entry);
  void drop(const syntax::Drop& statement);

  const std::map<std::string, Entry>& entries() const { return entries_; }
  const UserFunctions* functions() const { return functions_.get(); }

 private:
  std::map<std::string, Entry> entries_;
  std::shared_ptr<const UserFunctions> functions_;
};

}  // namespace flow::sql
