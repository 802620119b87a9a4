// Why a window has not fired. To wait is what windows do, so only one that is overdue counts: other splits have passed
// its end, or the clock has.

#include <algorithm>

#include <fmt/core.h>

#include "libflow/diagnosis/examination.hpp"
#include "libflow/report/time_words.hpp"

namespace flow {
namespace {

/// A split, or an input that has none open, such as a watched folder.
struct TimeKeeper {
  VertexId input{};
  std::string name;
  SplitMetrics split;
  Timestamp measured;
};

void add_keepers(const Examination& examination, VertexId input, std::vector<TimeKeeper>& keepers) {
  const VertexDetails& vertex = examination[input];
  const std::size_t before = keepers.size();
  for (const SubtaskDetails& subtask : vertex.subtasks) {
    if (!subtask.metrics.input || subtask.metrics.watermark == Timestamp::max()) continue;
    for (const SplitMetrics& split : subtask.metrics.input->splits) {
      const bool is_numbered = split.name.starts_with("split ") || split.name.starts_with("subtask ");
      keepers.push_back(
          {input, is_numbered ? split.name + " of " + examination.name(input) : split.name, split, subtask.heard});
    }
  }
  if (keepers.size() > before || vertex.watermark == Timestamp::max()) return;
  const bool idle = std::ranges::all_of(vertex.subtasks, &TaskMetrics::idle, &SubtaskDetails::metrics);
  keepers.push_back({input,
                     examination.name(input),
                     {.name = {},
                      .watermark = vertex.watermark,
                      .silent_for = examination.job.now - vertex.last_record,
                      .idle = idle},
                     examination.job.now});
}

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
  std::vector<TimeKeeper> keepers;
  for (const VertexId input : inputs) add_keepers(examination, input, keepers);
  std::ranges::sort(keepers, {}, [](const TimeKeeper& keeper) { return keeper.split.watermark; });
  return keepers;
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
    const TimeKeeper& lowest = keepers_.front();
    return examination_.job.now >= wait_.until + settings_of(lowest).delay.value_or(Duration()) + patience;
  }

  void explain_silence(const TimeKeeper& holder) {
    if (settings_of(holder).idle_after || settings_of(holder).follow_clock_after) return;
    add(Ailment::silent_split, holder,
        holder.split.watermark == Timestamp::min() ? holder.name + " has had no record"
                                                   : holder.name + " has been silent since " + silent_since(holder),
        "Set idle_after(...), so that a silent split holds no other back; in SQL, 'scan.watermark.idle-timeout'.");
  }

  void explain_gap() {
    const TimeKeeper& last =
        *std::ranges::min_element(keepers_, {}, [](auto& keeper) { return keeper.split.silent_for; });
    if (!is_silent(last) || settings_of(last).follow_clock_after) return;
    add(Ailment::gap, last,
        fmt::format("there is a gap in the data. No record has reached {} since {}, and only a later one can move "
                    "event time",
                    examination_.name(last.input), silent_since(last)),
        "If the producer is well, set follow_clock_after(...), so that time goes on without records; in SQL,\n"
        "  'scan.watermark.follow-clock-after'.");
  }

  void explain_frozen_time(const TimeKeeper& holder) {
    // Records behind the watermark are not frozen but late, and times that were not trusted have a finding already.
    const SplitMetrics& split = holder.split;
    if (split.still_for < patience || split.latest_time + Duration(1) < split.watermark) return;
    if (split.latest_time > split.highest_time) return;
    add(Ailment::frozen_time, holder,
        fmt::format("records keep coming from {}, but their timestamps have not moved past {} for {}", holder.name,
                    examination_.time(split.highest_time), roughly(split.still_for)),
        "Check that the time field is the right one, that it is finer than the window, and that its producer sets it.");
  }

  std::string silent_since(const TimeKeeper& keeper) const {
    const Timestamp since = keeper.measured - keeper.split.silent_for;
    return examination_.time(Timestamp::from_seconds(since.millis() / 1000));
  }

  void add(Ailment ailment, const TimeKeeper& keeper, const std::string& cause, std::string remedy) {
    const Duration waited = examination_.job.now - examination_[waiting_].watermark_moved;
    examination_.add({ailment, Severity::warning, keeper.input,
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
