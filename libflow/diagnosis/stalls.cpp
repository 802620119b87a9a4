// Why a window has not fired. To wait is what windows do, so only one that is overdue counts: other splits have passed
// its end, or the clock has.

#include <algorithm>

#include <fmt/core.h>

#include "libflow/diagnosis/examination.hpp"
#include "libflow/report/time_words.hpp"
#include "libflow/time/duration_text.hpp"

namespace flow {
namespace {

/// With those of other sources that its own are aligned with. Lowest first.
std::vector<TimeKeeper> keepers_of(const Examination& examination, VertexId waiting) {
  std::set<VertexId> inputs = examination.clocks_of(waiting);
  for (const VertexId own : std::set(inputs)) {
    const std::optional<std::string>& group = examination.job.graph[own].alignment_group;
    for (const VertexId other : examination.vertices()) {
      if (group && examination.job.graph[other].alignment_group == group && examination.input_of(other) != nullptr)
        inputs.insert(other);
    }
  }
  return examination.keepers_in(inputs);
}

class Stall {
 public:
  Stall(Examination& examination, VertexId waiting, Wait wait)
      : examination_(examination), waiting_(waiting), wait_(wait), keepers_(keepers_of(examination, waiting)) {}

  void explain() {
    if (keepers_.empty()) return;
    const auto holder = std::ranges::find_if(keepers_, [](const TimeKeeper& keeper) { return !keeper.split.idle; });
    const bool others_are_ahead = std::ranges::any_of(keepers_, [this](const TimeKeeper& keeper) {
      return keeper.split.watermark >= wait_.until || keeper.split.paused;
    });
    const bool all_are_silent = std::ranges::all_of(keepers_, is_silent);

    if (holder != keepers_.end() && holder->split.watermark >= wait_.until) return;
    if (!others_are_ahead && !clock_has_passed()) return;
    if (holder == keepers_.end() || (all_are_silent && !others_are_ahead)) return explain_gap();
    is_silent(*holder) ? explain_silence(*holder) : explain_frozen_time(*holder);
  }

 private:
  static bool is_silent(const TimeKeeper& keeper) { return keeper.split.silent_for >= patience; }
  const InputMetrics& settings_of(const TimeKeeper& keeper) const { return *examination_.input_of(keeper.input); }

  bool clock_has_passed() const {
    const Duration delay = examination_.delay_in({keepers_.front().input}).value_or(Duration());
    return examination_.job.now >= wait_.until + delay + patience;
  }

  void explain_silence(const TimeKeeper& holder) {
    const std::string cause = holder.split.watermark == Timestamp::min()
                                  ? holder.name + " has had no record"
                                  : holder.name + " has been silent since " + silent_since(holder);
    const InputMetrics& settings = settings_of(holder);
    if (const auto timeout = settings.idle_after ? settings.idle_after : settings.follow_clock_after)
      return add(Ailment::silent_split, Severity::note, holder, cause, goes_on_after(*timeout));
    add(Ailment::silent_split, Severity::warning, holder, cause,
        "Set idle_after(...), so that a silent split holds no other back; in SQL, 'scan.watermark.idle-timeout'.");
  }

  void explain_gap() {
    const TimeKeeper& last =
        *std::ranges::min_element(keepers_, {}, [](auto& keeper) { return keeper.split.silent_for; });
    if (!is_silent(last)) return;
    const std::string cause = fmt::format(
        "there is a gap in the data. No record has reached {} since {}, and only a later one can move event time",
        examination_.name(last.input), silent_since(last));
    if (const auto timeout = settings_of(last).follow_clock_after)
      return add(Ailment::gap, Severity::note, last, cause, goes_on_after(*timeout));
    // Input that comes in batches has gaps as a matter of course.
    const bool is_unusual = last.split.silent_for >= 2 * std::max(patience, examination_[last.input].longest_pause);
    add(Ailment::gap, is_unusual ? Severity::warning : Severity::note, last, cause,
        "Check its producer. If that sends in batches, wait for the next. If it sends at once and is just quiet, set\n"
        "  follow_clock_after(...), so that time goes on without records; in SQL, "
        "'scan.watermark.follow-clock-after'.");
  }

  static std::string goes_on_after(Duration timeout) {
    return fmt::format("The job is set to wait {} for that. Shorten it for earlier results.", to_string(timeout));
  }

  void explain_frozen_time(const TimeKeeper& holder) {
    // Records behind the watermark are not frozen but late, and times that were not trusted have a finding already.
    const SplitMetrics& split = holder.split;
    if (split.still_for < patience || split.latest_time + Duration(1) < split.watermark) return;
    if (split.latest_time > split.highest_time) return;
    add(Ailment::frozen_time, Severity::warning, holder,
        fmt::format("records keep coming from {}, but their timestamps have not moved past {} for {}", holder.name,
                    examination_.time(split.highest_time), roughly(split.still_for)),
        "Check that the time field is the right one, that it is finer than the window, and that its producer sets it.");
  }

  std::string silent_since(const TimeKeeper& keeper) const {
    const Timestamp since = keeper.measured - keeper.split.silent_for;
    return examination_.time(Timestamp::from_seconds(since.millis() / 1000));
  }

  void add(Ailment ailment, Severity severity, const TimeKeeper& keeper, const std::string& cause, std::string remedy) {
    const Duration waited = examination_.job.now - examination_[waiting_].watermark_moved;
    examination_.add({ailment, severity, keeper.input,
                      fmt::format("{} has waited {} for {}: {}", examination_.name(waiting_), roughly(waited),
                                  examination_.time(awaited_time(wait_)), cause),
                      std::move(remedy)});
  }

  Examination& examination_;
  VertexId waiting_;
  Wait wait_;
  std::vector<TimeKeeper> keepers_;
};

/// Its input may then be waiting, unread, and the cause is not in the data.
bool is_held_back(const Examination& examination, VertexId vertex) {
  return std::ranges::any_of(examination.upstream_of(vertex), [&](VertexId upstream) {
    return examination.peak(upstream, &Rates::backpressured) > 0.99;
  });
}

/// In a finite input, splits are expected to be far apart.
void note_if_lagging(Examination& examination, VertexId waiting, Wait wait) {
  std::vector<TimeKeeper> keepers = keepers_of(examination, waiting);
  std::erase_if(keepers, [](const TimeKeeper& keeper) { return keeper.split.idle; });
  if (keepers.empty() || !examination.is_endless()) return;
  const TimeKeeper& laggard = keepers.front();
  if (laggard.split.silent_for >= patience || laggard.split.watermark == Timestamp::min()) return;
  const Duration skew = keepers.back().split.watermark - laggard.split.watermark;
  if (skew < 2 * patience || keepers.back().split.watermark < wait.until) return;
  examination.add({Ailment::lagging_split, Severity::note, laggard.input,
                   fmt::format("{} is {} behind {}, and {} waits for it", laggard.name, roughly(skew),
                               keepers.back().name, examination.name(waiting)),
                   "Check its producer. To keep the others' windows from piling up meanwhile, set align(...)."});
}

void note_if_delay_is_long(Examination& examination, VertexId waiting) {
  const VertexDetails& vertex = examination[waiting];
  const std::set<VertexId> inputs = examination.clocks_of(waiting);
  const Duration delay = examination.delay_in(inputs).value_or(Duration());
  if (vertex.totals.records_out > 0 || delay < std::chrono::minutes(10) || !examination.is_endless()) return;
  const Duration disorder = examination.disorder_in(inputs).highest();
  if (disorder > delay / 100) return;
  examination.add(
      {Ailment::long_delay, Severity::note, waiting,
       fmt::format("{} gives each result {} after its time, though no record has been over {} out of order",
                   examination.name(waiting), roughly(delay), roughly(disorder)),
       "Lower out_of_order(...), or in SQL the INTERVAL of the WATERMARK. `flow advise` recommends a delay."});
}

void note_if_empty(Examination& examination, VertexId source) {
  const VertexDetails& vertex = examination[source];
  const Duration waited = examination.job.now - vertex.last_record;
  if (vertex.totals.records_in > 0 || waited < patience || vertex.watermark == Timestamp::max()) return;
  examination.add({Ailment::gap, Severity::note, source,
                   fmt::format("{} has read no record in its first {}", examination.name(source), roughly(waited)),
                   "Check that it reads the right place, from the right position."});
}

}  // namespace

void examine_stalls(Examination& examination) {
  for (const VertexId id : examination.vertices()) {
    const VertexDetails& vertex = examination[id];
    if (!vertex.totals.wait) continue;
    note_if_delay_is_long(examination, id);
    if (examination.job.now - vertex.watermark_moved < patience) {
      note_if_lagging(examination, id, *vertex.totals.wait);
    } else if (!is_held_back(examination, id)) {
      Stall(examination, id, *vertex.totals.wait).explain();
    }
  }
  for (const VertexId id : examination.vertices()) {
    if (examination.job.graph[id].kind == VertexKind::source) note_if_empty(examination, id);
  }
}

}  // namespace flow
