#include "libflow/advice/advise.hpp"

#include <fmt/core.h>

#include "libflow/advice/snippets.hpp"
#include "libflow/advice/wording.hpp"
#include "libflow/formats/values/printable.hpp"
#include "libflow/time/duration_text.hpp"
#include "libflow/time/time_text.hpp"

namespace flow::advice {
namespace {

using namespace std::chrono_literals;

class Adviser {
 public:
  Adviser(const Question& question, const Survey& survey, const TimeZone& zone)
      : question_(question), survey_(survey), findings_(survey.findings()), zone_(zone) {}

  Advice advice() const {
    const Disorder disorder = findings_.by_default();
    const DisorderHistogram& lags = disorder.lags;
    Advice advice{.records = lags.records(),
                  .rejected = findings_.rejected,
                  .splits = findings_.splits,
                  .out_of_order = disorder.behind.beyond(0ms),
                  .p50_ms = lags.quantile(0.5),
                  .p95_ms = lags.quantile(0.95),
                  .p99_ms = lags.quantile(0.99),
                  .max_ms = lags.highest(),
                  .notes = notes()};
    if (question_.windows) {
      const Window window = question_.windows->place(Timestamp()).first;
      advice.window_ms = window.end - window.start;
    }
    if (advice.records == 0) return advice;
    advice.delays = tried_delays(disorder);

    const Disorder guarded = findings_.with_max_jump();
    const bool needs_max_jump = max_jump_helps(guarded);
    if (needs_max_jump) advice.notes.push_back(wild_times_note(guarded));
    advice.recommendation = settings_for(needs_max_jump ? guarded : disorder, needs_max_jump);
    return advice;
  }

 private:
  std::uint64_t late_with(Duration delay, const Disorder& disorder) const {
    return (question_.windows ? disorder.late : disorder.behind).beyond(delay);
  }

  std::vector<TriedDelay> tried_delays(const Disorder& disorder) const {
    const std::uint64_t records = disorder.lags.records();
    Duration last = disorder.behind.least_leaving(0);
    for (const Duration asked : question_.delays) last = std::max(last, asked);
    std::vector<TriedDelay> tried;
    std::uint64_t further = records;
    for (const Duration delay : survey_.delays()) {
      if (delay > last) break;
      const std::uint64_t behind = disorder.behind.beyond(delay);
      const std::uint64_t late = late_with(delay, disorder);
      tried.push_back({delay, further - behind, late, static_cast<double>(late) / static_cast<double>(records)});
      further = behind;
    }
    return tried;
  }

  /// Where the times are sparse or in no order, the guard distrusts many, and its figures mean nothing.
  bool max_jump_helps(const Disorder& guarded) const {
    const std::uint64_t most_distrusted = guarded.lags.records() / 20 + 5 * findings_.splits;
    return findings_.wild.count > 0 && findings_.distrusted <= most_distrusted && recommend(guarded).delay;
  }

  Settings settings_for(const Disorder& disorder, bool needs_max_jump) const {
    const Recommendation chosen = recommend(disorder);
    Settings settings{.batch = !chosen.delay,
                      .delay_ms = chosen.delay,
                      .allowed_lateness_ms = chosen.allowed_lateness,
                      .max_jump_ms = needs_max_jump ? std::optional(wild_jump) : std::nullopt,
                      .cpp = as_cpp(chosen, needs_max_jump, survey_.column()),
                      .sql = as_sql(chosen, survey_.column(), survey_.numbers(), zone_)};
    if (chosen.delay) settings.late = late_with(std::max(*chosen.delay, chosen.allowed_lateness), disorder);
    settings.reason = chosen.delay ? reason_for(chosen, disorder) : reason_for_batch(disorder);
    return settings;
  }

  static std::string reason_for_batch(const Disorder& disorder) {
    return fmt::format(
        "Run the job with --batch, in which nothing is late. The input is not in time order: a twentieth of it lags by "
        "{} or more, and no useful delay covers that. To stream it, sort it by time.",
        rounded(disorder.lags.quantile(0.95)));
  }

  std::string reason_for(const Recommendation& chosen, const Disorder& disorder) const {
    const Duration delay = *chosen.delay;
    if (disorder.lags.highest() == 0ms) return "Set no delay, since no record lags.";
    const std::uint64_t stragglers = disorder.behind.beyond(delay);
    std::string text = delay == 0ms ? "Set no delay" : "Set a delay of " + to_string(delay);
    if (stragglers == 0) return text + ", which covers every record.";

    const std::uint64_t records = disorder.lags.records();
    text +=
        fmt::format(", which covers all but {} ({}).", counted(stragglers, "straggler"), percent(stragglers, records));
    const Duration reach = std::max(delay, chosen.allowed_lateness);
    if (chosen.allowed_lateness > 0ms) {
      text += fmt::format(
          " Rather than hold every result back, let stragglers revise their windows, with an allowed lateness of {}. "
          "SQL "
          "has none: there, the late output gets {}, or the delay must be {}.",
          to_string(chosen.allowed_lateness), counted(late_with(delay, disorder), "record"), to_string(reach));
    }
    if (const std::uint64_t lost = disorder.behind.beyond(reach)) {
      text += fmt::format(" No window should wait for the furthest, at {} behind: leave {} to the late output.",
                          rounded(disorder.lags.highest()), counted(lost, "record"));
    }
    return text;
  }

  std::string example_of(const Sightings& sightings) const {
    return fmt::format("{} at {}", to_string(sightings.time, zone_), survey_.describe(sightings.place));
  }

  std::string wild_times_note(const Disorder& guarded) const {
    return fmt::format(
        "A wild time distorts these figures: {} is far ahead of the records after it, and makes them late. With "
        "max_jump, such times move no watermark, and the lag is p99 {}, max {}. The advice goes by that. In SQL, give "
        "the table the option 'scan.watermark.max-jump' = '1 h'.",
        example_of(findings_.wild), rounded(guarded.lags.quantile(0.99)), rounded(guarded.lags.highest()));
  }

  std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    if (!survey_.numbers().remark.empty()) notes.push_back(survey_.numbers().remark);
    if (findings_.rejected > 0) {
      notes.push_back(fmt::format("Skipped {} that could not be read. The first is {}",
                                  counted(findings_.rejected, "row"), survey_.first_rejection()));
    }
    if (survey_.is_ahead_of_clock()) {
      notes.push_back(
          fmt::format("The times are in the future, where they move no job's watermark; these figures are as if they "
                      "did. If they are local times, give --time-zone, now {}. Otherwise raise future_tolerance(...).",
                      zone_.name()));
    }
    if (findings_.future.count > 0) {
      notes.push_back(
          fmt::format("Found {} in the future, first {}. As in a job, a time over {} ahead of the clock moves no "
                      "watermark, so it does not distort these figures. Check the producer's clock.",
                      counted(findings_.future.count, "time"), example_of(findings_.future),
                      to_string(WatermarkSettings().future_tolerance)));
    }
    const auto& path = survey_.column().path;
    if (std::ranges::any_of(path, [](const std::string& key) { return printable(key) != key; }))
      notes.emplace_back("The column's name has control characters, which are escaped here. For SQL, rename it.");
    return notes;
  }

  const Question& question_;
  const Survey& survey_;
  const Findings& findings_;
  const TimeZone& zone_;
};

}  // namespace

Advice advise(const Question& question, const OperatorContext& context, const Workforce& workforce) {
  const Survey survey(question, context, workforce);
  Advice advice = Adviser(question, survey, context.options.time_zone).advice();
  for (std::string& note : advice.notes) note = printable(note);
  return advice;
}

}  // namespace flow::advice
