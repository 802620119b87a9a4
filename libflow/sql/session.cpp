#include "libflow/sql/session.hpp"

#include <algorithm>

#include "libflow/sql/binder/query_binder.hpp"
#include "libflow/sql/catalog/listings.hpp"
#include "libflow/sql/planner/assembler.hpp"

namespace flow::sql {

struct Query::Parts {
  Settings settings;
  /// Null if it has inserts.
  RelationPtr select = {};
  std::vector<BoundInsert> inserts = {};
  std::vector<std::string> definition = {};

  std::optional<RowStream> add_to(Assembler& assembler) const {
    for (const BoundInsert& insert : inserts) assembler.add_insert(insert);
    return select ? std::optional(assembler.add_query(select)) : std::nullopt;
  }

  /// Plans it once on trial, which also finds what cannot run.
  std::vector<std::string> explain() const {
    Plan scratch;
    Assembler assembler(scratch, settings);
    add_to(assembler);
    return assembler.explain();
  }
};

void Query::configure(Options& options) const { parts_->settings.apply_to(options); }

std::optional<RowStream> Query::add_to(Plan& plan) const {
  Assembler assembler(plan, parts_->settings);
  return parts_->add_to(assembler);
}

const std::vector<std::string>& Query::definition() const { return parts_->definition; }

class Session::State {
 public:
  explicit State(std::shared_ptr<const UserFunctions> functions) : catalog(std::move(functions)) {}

  Outcome execute(const Statement& statement) {
    text_ = statement.text;
    Outcome outcome = std::visit([this](const auto& what) { return this->run(what); }, statement.what);
    if (outcome.index() == 0) history_.push_back(text_);
    return outcome;
  }

  Catalog catalog;

 private:
  Query::Parts bind(const syntax::QueryPtr& query) const {
    return {settings_, bind_query(*query, {catalog}, Ordering::kept)};
  }

  Query::Parts bind(const syntax::Inserts& set) const {
    Query::Parts parts{settings_};
    for (const syntax::Insert& insert : set.inserts) {
      BoundInsert bound = bind_insert(insert, catalog);
      // A folder has one writer, so inserts into one table share their sink.
      const auto same = std::ranges::find(parts.inserts, bound.table, &BoundInsert::table);
      if (same == parts.inserts.end() || same->overwrite != bound.overwrite) {
        parts.inserts.push_back(std::move(bound));
      } else {
        same->rows = make_relation(bound.place, Union(), {same->rows, bound.rows}, bound.rows->fields);
      }
    }
    return parts;
  }

  Query checked(Query::Parts parts) const {
    parts.explain();
    parts.definition = history_;
    parts.definition.push_back(text_);
    return Query(std::make_shared<const Query::Parts>(std::move(parts)));
  }

  Outcome run(const syntax::QueryPtr& query) const { return checked(bind(query)); }
  Outcome run(const syntax::Inserts& set) const { return checked(bind(set)); }
  Outcome run(const syntax::Show& show) const { return list(show, catalog); }

  Outcome run(const syntax::Explain& explain) const {
    Listing listing{{"plan"}};
    for (std::string& line :
         std::visit([this](const auto& subject) { return this->bind(subject); }, explain.subject).explain()) {
      listing.rows.push_back({std::move(line)});
    }
    return listing;
  }

  Outcome run(const syntax::CreateTable& create) {
    if (create.if_not_exists && catalog.has(create.name.text)) return {};
    if (!create.as_query) {
      catalog.add(create.name, {bind_table(create, catalog), nullptr, text_});
      return {};
    }
    if (!create.columns.empty()) refuse_at(create.name.place, "CREATE TABLE with both columns and AS SELECT");
    const RelationPtr rows = bind_query(*create.as_query, {catalog}, Ordering::kept);
    const TablePtr table = bind_table(create, catalog, rows->fields);
    Query fill = checked({settings_, nullptr, {{create.name.place, table, rows}}});
    catalog.add(create.name, {table, nullptr, declaration_of(table->definition)});
    history_.push_back(catalog.find(create.name).text);
    return fill;
  }

  Outcome run(const syntax::CreateView& create) {
    const syntax::Name& name = create.view.name;
    if (create.if_not_exists && catalog.has(name.text)) return {};
    catalog.add(name, {nullptr, bind_named_query(create.view, {catalog}), text_});
    return {};
  }

  Outcome run(const syntax::Drop& drop) {
    catalog.drop(drop);
    return {};
  }

  Outcome run(const syntax::Set& set) {
    if (set.setting) {
      settings_.set(*set.setting);
      return {};
    }
    Listing listing{{"key", "value"}};
    for (const auto& [key, value] : settings_.texts) listing.rows.push_back({key, value});
    return listing;
  }

  Outcome run(const syntax::Reset& reset) {
    settings_.reset(reset.key);
    return {};
  }

  Settings settings_;
  /// The statement that is being run, and those that have changed the session.
  std::string text_;
  std::vector<std::string> history_;
};

Session::Session(std::shared_ptr<const UserFunctions> functions)
    : state_(std::make_unique<State>(std::move(functions))) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

Session::Outcome Session::execute(const Statement& statement) {
  return at_place(statement.place, [&] { return state_->execute(statement); });
}

void Session::add_table(const std::string& name, RowStream stream) {
  state_->catalog.add({name}, {table_of_stream(name, std::move(stream))});
}

}  // namespace flow::sql
