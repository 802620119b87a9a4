#include "libflow/advice/advice.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "libflow/advice/wording.hpp"
#include "libflow/formats/record_writer.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow::advice {
namespace {

constexpr std::size_t line_width = 80;
constexpr std::size_t most_rows = 16;
constexpr std::uint64_t longest_bar = 24;

std::string paragraph(const std::string& text, std::string_view lead = {}) {
  std::string lines(lead);
  std::size_t line_start = 0;
  std::istringstream words(text);
  for (std::string word, space; words >> word; space.assign(1, ' ')) {
    if (!space.empty() && lines.size() - line_start + 1 + word.size() > line_width) {
      line_start = lines.size() + 1;
      space = '\n' + std::string(lead.size(), ' ');
    }
    lines += space + word;
  }
  return lines + '\n';
}

std::string indented(const std::string& code) {
  std::string lines;
  std::istringstream in(code);
  for (std::string line; std::getline(in, line);) lines += "  " + line + '\n';
  return lines;
}

/// Merges the emptiest rows into those below them.
std::vector<TriedDelay> telling_rows(std::vector<TriedDelay> rows, std::vector<Duration> kept) {
  kept.insert(kept.end(), {rows.front().delay_ms, rows.back().delay_ms});
  const auto weight = [&](const TriedDelay& row) {
    return std::ranges::contains(kept, row.delay_ms) ? UINT64_MAX : row.records;
  };
  for (;;) {
    const auto least = std::ranges::min_element(rows, {}, weight);
    if (weight(*least) == UINT64_MAX || (least->records > 0 && rows.size() <= most_rows)) return rows;
    std::next(least)->records += least->records;
    rows.erase(least);
  }
}

std::string bar(std::uint64_t records, std::uint64_t most) {
  const std::uint64_t length = records * longest_bar / std::max<std::uint64_t>(most, 1);
  std::string blocks = records > 0 && length == 0 ? "▏" : "";
  for (std::uint64_t block = 0; block < length; ++block) blocks += "█";
  return blocks + std::string(longest_bar - std::max<std::uint64_t>(length, blocks.empty() ? 0 : 1), ' ');
}

std::string table(const Advice& advice, std::vector<Duration> kept) {
  const Settings& settings = *advice.recommendation;
  // With `max_jump`, the recommendation goes by other figures than these.
  const std::optional<Duration> marked = settings.max_jump_ms ? std::nullopt : settings.delay_ms;
  if (marked) kept.push_back(*marked);
  const std::vector<TriedDelay> rows = telling_rows(advice.delays, std::move(kept));
  std::uint64_t further = advice.records;
  for (const TriedDelay& row : rows) further -= row.records;
  const std::uint64_t most = std::max(further, std::ranges::max(rows, {}, &TriedDelay::records).records);

  const auto cells = [&](const std::string& lag, std::uint64_t records) {
    return fmt::format("{:>9} {} {:>11}", lag, bar(records, most), fmt::group_digits(records));
  };
  std::string text =
      fmt::format("{:>9} {:>{}}   {}\n", "lag up to", "records", longest_bar + 12, "late with that delay");
  for (const TriedDelay& row : rows) {
    text += fmt::format("{} {:>14} {:>7}{}\n", cells(to_string(row.delay_ms), row.records), fmt::group_digits(row.late),
                        percent(row.late, advice.records), row.delay_ms == marked ? "  <- advised" : "");
  }
  return further > 0 ? text + cells("more", further) + '\n' : text;
}

std::string meaning_of_late(const Advice& advice) {
  std::string text =
      advice.window_ms
          ? fmt::format("A record is late here if its tumbling window of {} has closed.", to_string(*advice.window_ms))
          : "A record is late here if it is behind the watermark. Fewer miss their window: to count "
            "those, give --window.";
  if (advice.splits > 1) text += " A job may find fewer, while one split holds time back for another.";
  return text;
}

}  // namespace

std::string to_text(const Advice& advice, const std::vector<Duration>& asked) {
  std::string notes;
  for (const std::string& note : advice.notes) notes += '\n' + paragraph(note, "Note: ");
  if (!advice.recommendation) return "There are no records, and so there is no advice.\n" + notes;

  const Settings& settings = *advice.recommendation;
  return fmt::format(
      "{} in {}, {} out of order\nlag: p50 {}, p95 {}, p99 {}, max {}\n\n{}\n{}{}\n{}\nIn C++:\n{}\n"
      "In SQL, among a table's columns:\n{}",
      counted(advice.records, "record"), counted(advice.splits, "split"), percent(advice.out_of_order, advice.records),
      rounded(advice.p50_ms), rounded(advice.p95_ms), rounded(advice.p99_ms), rounded(advice.max_ms),
      table(advice, asked), paragraph(meaning_of_late(advice)), notes, paragraph(settings.reason),
      indented(settings.cpp), indented(settings.sql));
}

std::string to_json(const Advice& advice) {
  std::string line;
  RecordWriter(Format::json_lines, schema_of<Advice>(), {}).append(&advice, line);
  return line;
}

}  // namespace flow::advice
