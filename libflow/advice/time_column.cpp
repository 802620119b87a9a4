#include "libflow/advice/time_column.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "libflow/error.hpp"
#include "libflow/formats/bytes/file_window.hpp"
#include "libflow/formats/csv/csv_sample.hpp"
#include "libflow/formats/json/json_decoder.hpp"

namespace flow::advice {
namespace {

using namespace formats;
using Path = std::vector<std::string>;

constexpr std::size_t deepest_path = 8;
/// Each path repeats its outer keys, so many fields under a long key could fill the memory.
constexpr std::size_t most_path_bytes = 16 << 20;

/// A time within `depth` structs that have no other field. Each field is called `time`.
template <std::size_t depth>
const Schema& nested_time() {
  if constexpr (depth == 0) {
    return schema_of<Timestamp>();
  } else {
    static const Schema schema = [] {
      Schema outer;
      outer.kind = Schema::Kind::structure;
      outer.fields = {{"time", 0, &nested_time<depth - 1>}};
      return outer;
    }();
    return schema;
  }
}

TimeColumn by_name(Path path, std::vector<std::string> samples, FileInput format) {
  const Schema* schema = &nested_time<deepest_path>();
  for (std::size_t depth = deepest_path; depth > path.size(); --depth) schema = &schema->fields.front().type();
  std::string field;
  for (const std::string& key : path) format.columns.emplace_back(field = join_path(field, "time"), key);
  return {std::move(path), 0, std::move(samples), std::move(format), *schema};
}

TimeColumn by_position(std::size_t position, std::size_t width, std::vector<std::string> samples, FileInput format) {
  Schema schema;
  schema.kind = Schema::Kind::structure;
  for (std::size_t cell = 1; cell <= width; ++cell) {
    schema.fields.push_back(
        {std::to_string(cell), offsetof(TimeRecord, ignored), &schema_of<std::optional<std::string>>});
  }
  schema.fields[position - 1] = {std::to_string(position), 0, &schema_of<Timestamp>};
  format.format = Format::csv;
  format.header = false;
  return {{}, position, std::move(samples), std::move(format), std::move(schema)};
}

/// The positions of the names that fit `wanted` best.
std::vector<std::size_t> best_fits(const std::string& wanted, std::span<const std::string> names) {
  FieldNames known;
  for (const std::string& name : names) known.add(name);
  return known.find(wanted).fields;
}

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t most = 60;
  std::vector<std::string> shown;
  for (const std::string& name : names.first(std::min(names.size(), most))) shown.push_back(excerpt(name));
  return fmt::format("{}{}", fmt::join(shown, ", "), names.size() > most ? ", ..." : "");
}

[[noreturn]] void refuse(const std::string& name, const FileInput& format, const std::string& advice) {
  throw Error(fmt::format("{} has no column {}\n  {}", format.path, excerpt(name), advice));
}

/// The single values in some JSON objects, by their paths.
class JsonFields {
 public:
  JsonFields(std::span<const std::string> rows, const FileInput& format) : json_(nested_time<1>(), format, {}) {
    for (const std::string& row : rows) add(row, {});
  }

  bool empty() const { return names_.empty(); }

  TimeColumn find(const std::string& name, const FileInput& format) const {
    const std::vector<std::size_t> fits = best_fits(name, names_);
    if (fits.empty()) refuse(name, format, "Its first rows have " + listed(names_) + ".");
    // Keys that differ only in their spelling are one field to the reader.
    const std::size_t best = *std::ranges::min_element(fits, {}, [&](std::size_t fit) { return paths_[fit].size(); });
    return by_name(paths_[best], values_[best], format);
  }

 private:
  void add(const std::string& object, const Path& outer) {
    RawValue whole;
    std::vector<RawMember> members;
    if (!json_.split(object, whole, members) || whole.shape != RawValue::Shape::object) return;
    // The members last only until the next split.
    std::vector<std::pair<std::string, Path>> inner_objects;
    for (const auto& [key, value] : members) {
      if (path_bytes_ > most_path_bytes) return;
      Path path = outer;
      path.emplace_back(key);
      for (const std::string& each : path) path_bytes_ += sizeof(std::string) + each.size();
      if (value.shape == RawValue::Shape::object && path.size() < deepest_path) {
        inner_objects.emplace_back(value.text, std::move(path));
      } else {
        values_of(path).emplace_back(value.text);
      }
    }
    for (const auto& [text, path] : inner_objects) add(text, path);
  }

  std::vector<std::string>& values_of(const Path& path) {
    const auto [known, is_new] = positions_.try_emplace(path, paths_.size());
    if (!is_new) return values_[known->second];
    paths_.push_back(path);
    names_.push_back(fmt::format("{}", fmt::join(path, ".")));
    return values_.emplace_back();
  }

  JsonDecoder json_;
  std::map<Path, std::size_t> positions_;
  std::vector<Path> paths_;
  std::vector<std::string> names_;
  std::vector<std::vector<std::string>> values_;
  std::size_t path_bytes_ = 0;
};

/// The first rows as they read with one separator.
struct Table {
  char separator;
  std::vector<SampleRow> rows;

  std::size_t usual_width() const {
    return median([](const SampleRow& row) { return row.cells.size(); });
  }

  /// Higher where more rows are cut alike, and then where they have more cells.
  std::pair<std::ptrdiff_t, std::size_t> fit() const {
    const std::size_t width = usual_width();
    return {std::ranges::count_if(rows, [=](const SampleRow& row) { return width > 1 && row.cells.size() == width; }),
            width};
  }

  /// Of a measure of the rows, so that a few damaged ones do not count.
  std::size_t median(const std::function<std::size_t(const SampleRow&)>& measure) const {
    std::vector<std::size_t> measures(rows.size());
    std::ranges::transform(rows, measures.begin(), measure);
    std::ranges::sort(measures);
    return rows.empty() ? 0 : measures[rows.size() / 2];
  }

  /// The first row that fills as many cells as most do, which a title does not.
  std::span<const SampleRow> without_titles() const {
    const std::size_t filled = median(&SampleRow::filled_width);
    return {std::ranges::find_if(rows, [=](const SampleRow& row) { return row.filled_width() >= filled; }), rows.end()};
  }
};

/// The likeliest first.
std::vector<Table> tables_in(std::span<const std::string> rows, const FileInput& format) {
  const std::string padded = fmt::format("{}\n{:{}}", fmt::join(rows, "\n"), "", FileWindow::padding);
  const std::string_view text(padded.data(), padded.size() - FileWindow::padding);
  std::vector<Table> tables;
  for (const char separator : format.separator ? std::string(1, *format.separator) : ",;\t|")
    tables.push_back({separator, sample_rows(text, true, {separator})});
  std::ranges::iter_swap(tables.begin(), std::ranges::max_element(tables, {}, &Table::fit));
  return tables;
}

std::vector<std::string> cells_at(std::size_t cell, std::span<const SampleRow> rows) {
  std::vector<std::string> cells;
  for (const SampleRow& row : rows) {
    if (cell < row.cells.size()) cells.push_back(row.cells[cell]);
  }
  return cells;
}

std::optional<TimeColumn> find_in_header(const std::string& name, const Table& table, const FileInput& format) {
  for (auto row = table.rows.begin(); row != table.rows.end(); ++row) {
    const std::vector<std::size_t> fits = best_fits(name, row->cells);
    if (fits.empty()) continue;
    // The reader refuses a tie.
    return by_name({fits.size() == 1 ? row->cells[fits[0]] : name}, cells_at(fits[0], {row + 1, table.rows.end()}),
                   format);
  }
  return std::nullopt;
}

/// A time has a year, or is only a number.
bool is_name(std::string_view cell) {
  return !cell.empty() && !Decimal::try_parse(cell) && std::ranges::count_if(cell, is_digit) < 4;
}

TimeColumn find_in_csv(const std::string& name, const ExaminedInput& input, std::span<const std::string> rows) {
  const std::vector<Table> tables = tables_in(rows, input.format);
  const Table& table = tables.front();
  if (table.rows.empty()) return by_name({name}, {}, input.format);
  const std::span<const SampleRow> body = table.without_titles();

  std::int64_t number = 0;
  const bool is_number = ScalarParser::parse_digits(name, number);
  if (is_number && number >= 1 && std::cmp_less_equal(number, table.usual_width())) {
    const auto position = static_cast<std::size_t>(number);
    const std::string top = position <= body.front().cells.size() ? body.front().cells[position - 1] : "";
    if (!input.has_messages && is_name(top)) return find_in_header(top, table, input.format).value();
    FileInput format = input.format;
    format.separator = table.separator;
    return by_position(position, table.usual_width(), cells_at(position - 1, body), std::move(format));
  }
  for (const Table& each : input.has_messages || is_number ? std::span<const Table>() : tables) {
    if (auto column = find_in_header(name, each, input.format)) return *std::move(column);
  }
  refuse(name, input.format,
         fmt::format("Its first row has {}.\n  If that is no header, give the column's position, from 1.",
                     listed(body.front().cells)));
}

}  // namespace

TimeColumn find_time_column(const std::string& name, const ExaminedInput& input,
                            std::span<const std::string> first_rows) {
  if (input.format.format != Format::csv) {
    if (const JsonFields fields(first_rows, input.format); !fields.empty()) return fields.find(name, input.format);
    // The reader knows best what is wrong with such JSON.
    const std::string_view start = first_rows.empty() ? std::string_view() : trimmed(first_rows.front());
    if (input.format.format || start.starts_with('{') || start.starts_with('['))
      return by_name({name}, {}, input.format);
  }
  return find_in_csv(name, input, first_rows);
}

}  // namespace flow::advice
