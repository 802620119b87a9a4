#include "libflow/sql/catalog/catalog.hpp"

#include <fmt/core.h>

#include "libflow/sql/data/spelling.hpp"

namespace flow::sql {

const Catalog::Entry& Catalog::find(const syntax::Name& name) const {
  if (const auto found = entries_.find(name.text); found != entries_.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const auto& [known, entry] : entries_) names.push_back(known);
  fail_at(name.place, fmt::format("there is no table or view \"{}\"{}", name.text, did_you_mean(name.text, names)));
}

const TablePtr& Catalog::table(const syntax::Name& name) const {
  const Entry& entry = find(name);
  if (!entry.table || entry.table->stream) {
    fail_at(name.place, fmt::format("\"{}\" is a {}, and not a table with a connector", name.text,
                                    entry.table ? "stream" : "view"));
  }
  return entry.table;
}

void Catalog::add(const syntax::Name& name, Entry entry) {
  if (entries_.try_emplace(name.text, std::move(entry)).second) return;
  fail_at(name.place, fmt::format("\"{}\" exists already\n  Drop it first, or choose another name.", name.text));
}

void Catalog::drop(const syntax::Drop& statement) {
  const syntax::Name& name = statement.name;
  if (statement.if_exists && !has(name.text)) return;
  if (const bool is_view = !find(name).table; is_view != statement.view) {
    fail_at(name.place, fmt::format("\"{}\" needs DROP {}", name.text, is_view ? "VIEW" : "TABLE"));
  }
  entries_.erase(name.text);
}

}  // namespace flow::sql
