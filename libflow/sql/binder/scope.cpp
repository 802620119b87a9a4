#include "libflow/sql/binder/scope.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "libflow/sql/data/spelling.hpp"

namespace flow::sql {
namespace {

using Entry = Scope::Entry;
using Path = std::span<const std::string>;

const Entry* only_match(const Scope& scope, const Place& place, const auto& matches) {
  const auto first = std::ranges::find_if(scope.entries, matches);
  if (first == scope.entries.end()) return nullptr;
  if (std::any_of(first + 1, scope.entries.end(), matches)) {
    fail_at(place, fmt::format("the column \"{0}\" is ambiguous\n  Put its table's name or alias before it, as in "
                               "{1}.{0}.",
                               first->name, first->table.empty() ? "t" : first->table));
  }
  return &*first;
}

std::optional<Expression> find(const Scope& scope, Path path, const Place& place) {
  const auto in_table = [&](const Entry& entry) { return entry.table == path[0] && entry.name == path[1]; };
  const auto by_name = [&](const Entry& entry) { return entry.name == path[0] && !entry.needs_table; };
  const Entry* qualified = path.size() > 1 ? only_match(scope, place, in_table) : nullptr;
  const Entry* entry = qualified != nullptr ? qualified : only_match(scope, place, by_name);
  if (entry == nullptr) return std::nullopt;
  Expression value = entry->value;
  for (const std::string& field : path.subspan(qualified != nullptr ? 2 : 1)) value = field_of(value, field);
  return value;
}

[[noreturn]] void fail_to_find(const Scope& scope, Path path, const Place& place) {
  const bool in_table = path.size() > 1 && std::ranges::contains(scope.entries, path[0], &Entry::table);
  std::vector<std::string> known;
  for (const Entry& entry : scope.entries) {
    if (!in_table || entry.table == path[0]) known.push_back(entry.name);
    if (!in_table && path.size() > 1) known.push_back(entry.table);
  }
  const std::string& unknown = path[in_table ? 1 : 0];
  fail_at(place,
          fmt::format("there is no {} \"{}\"{}{}", path.size() > 1 && !in_table ? "table or column" : "column", unknown,
                      in_table ? fmt::format(" in \"{}\"", path[0]) : "", did_you_mean(unknown, known)));
}

}  // namespace

void Scope::add(const std::string& table, const Fields& fields, std::size_t first) {
  for (const Field& field : fields) {
    entries.push_back(
        {table, field.name, Expression::column(static_cast<std::uint32_t>(first++), field.type, field.name)});
  }
}

Expression Scope::resolve(const std::vector<std::string>& path, const Place& place) const {
  if (std::optional<Expression> own = find(*this, path, place)) return std::move(*own);
  for (const Scope* around = outer; around != nullptr; around = around->outer) {
    const std::optional<Expression> found = find(*around, path, place);
    if (found && around != outer) refuse_at(place, "a column of a query that is two or more levels out");
    if (found) return replace_columns(*found, shifted_by(first_outer_column));
  }
  fail_to_find(*this, path, place);
}

std::vector<Entry> Scope::expand(const syntax::Expression& star) const {
  std::vector<Entry> columns;
  std::ranges::copy_if(entries, std::back_inserter(columns), [&](const Entry& entry) {
    return star.path.empty() ? !entry.needs_table : star.path.size() == 1 && entry.table == star.path.front();
  });
  if (!columns.empty()) return columns;
  if (star.path.empty()) fail_at(star.place, "* needs a table\n  Add FROM.");
  const Expression row = at_place(star.place, [&] { return resolve(star.path, star.place); });
  if (row.type().id != TypeId::row) fail_at(star.place, "only a table or a ROW can stand before .*");
  for (const Field& field : row.type().fields) columns.push_back({"", field.name, field_of(row, field.name)});
  return columns;
}

bool Scope::has(const std::string& name) const { return std::ranges::contains(entries, name, &Entry::name); }

}  // namespace flow::sql
