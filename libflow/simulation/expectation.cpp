#include "libflow/simulation/expectation.hpp"

#include <algorithm>
#include <iterator>
#include <span>

#include <fmt/core.h>

namespace flow {
namespace {

using Rows = std::vector<std::string>;

constexpr std::size_t most_rows_shown = 5;

std::string rows_beyond(const Rows& rows, const Rows& others, std::string_view label) {
  Rows beyond;
  std::ranges::set_difference(rows, others, std::back_inserter(beyond));
  std::string text;
  for (const std::string& row : std::span(beyond).first(std::min(beyond.size(), most_rows_shown))) {
    text += fmt::format("\n  {:<8}{}", label, row);
  }
  if (beyond.size() > most_rows_shown) text += fmt::format("\n  {:<8}{} more", label, beyond.size() - most_rows_shown);
  return text;
}

}  // namespace

Expectation::Expectation(CommittedOutput first) {
  for (auto& [name, rows] : first) sinks_[name].rows = std::move(rows);
}

Expectation::Agreement Expectation::Sink::agreement_with(const Rows& other) const {
  if (rows.size() != other.size()) return Agreement::nothing;
  return rows == other ? Agreement::rows : Agreement::number_of_rows;
}

void Expectation::allow(const CommittedOutput& other) {
  for (auto& [name, sink] : sinks_) sink.agreement = std::max(sink.agreement, sink.agreement_with(other.at(name)));
}

std::optional<std::string> Expectation::check(const CommittedOutput& actual) const {
  std::string text;
  for (const auto& [name, sink] : sinks_) {
    const Rows& rows = actual.at(name);
    if (sink.agreement_with(rows) <= sink.agreement) continue;
    text += fmt::format("{}\"{}\" differs from a run without faults, with {} rows against {}", text.empty() ? "" : "\n",
                        name, rows.size(), sink.rows.size());
    text += rows_beyond(sink.rows, rows, "missing") + rows_beyond(rows, sink.rows, "extra");
  }
  return text.empty() ? std::nullopt : std::optional(text);
}

std::vector<std::string> Expectation::concessions() const {
  std::vector<std::string> notes;
  for (const auto& [name, sink] : sinks_) {
    if (sink.agreement == Agreement::rows) continue;
    notes.push_back(fmt::format(
        "the rows of \"{}\" vary even without faults (by processing time, arrival order or late records), so {}", name,
        sink.agreement == Agreement::number_of_rows ? "only their number is compared" : "they are not compared"));
  }
  return notes;
}

}  // namespace flow
