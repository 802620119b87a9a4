#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "libflow/operators/collector.hpp"
#include "libflow/operators/timed_operator.hpp"
#include "libflow/state/state_keeper.hpp"
#include "libflow/windows/assigners.hpp"
#include "libflow/windows/open_windows.hpp"
#include "libflow/windows/triggers.hpp"

namespace flow {

/// Finds a key's window by a time in it, which stays true when a session grows or merges.
struct WindowTarget {
  EntryId key{};
  Timestamp inside;
};

/// Any windows, with any trigger: each key's window has its own content, trigger and timers.
/// `emit(key, firing, result, collector)` makes the output. Port 1 takes the late records.
template <class T, class Out, class KeyOf, class Assigner, class Trigger, class Content, class Emit>
class WindowOperator final
    : public TimedOperator<WindowOperator<T, Out, KeyOf, Assigner, Trigger, Content, Emit>, WindowTarget> {
  using Key = KeyType<KeyOf, T>;
  using Base = TimedOperator<WindowOperator, WindowTarget>;
  friend Base;
  using Base::clocks_;
  using Base::lateness_;

 public:
  WindowOperator(const OperatorSetup& setup, Assigner assigner, Lateness lateness, KeyOf key_of, Trigger trigger,
                 Content content, Emit emit)
      : Base(setup, lateness),
        assigner_(std::move(assigner)),
        key_of_(std::move(key_of)),
        trigger_(std::move(trigger)),
        content_(std::move(content)),
        emit_(std::move(emit)),
        windows_(this->own_hasher()) {
    assigner_.localize(setup.context.options.time_zone);
  }

  Progress process(Input& input) override {
    const auto hash_of = [this](const Record<T>& record) {
      return windows_.hash_of(std::invoke(key_of_, record.value));
    };
    return this->template take<T>(input, hash_of, [this](Record<T>& record, std::uint64_t hash) {
      const T& value = record.value;
      const Timestamp time = domain == TimeDomain::processing ? clocks_.now : record.time;
      const auto entry = windows_.find_or_add(std::invoke(key_of_, value), hash, [] { return Windows(); });
      bool placed = false;
      assigner_.for_each_window(value, time, [&](const Window& window) {
        if (Pane* pane = pane_for(window, entry->second)) {
          add(value, time, *pane, entry);
          placed = true;
        }
      });
      if (entry->second.empty()) windows_.erase(entry);
      if (!placed && can_be_late && lateness_.is_late(time, clocks_.watermark))
        this->set_aside_as_late(std::move(record));
    });
  }

  Progress finish() override {
    if (Base::finish() != Progress::done || this->outputs_.deferring()) return Progress::more;
    for (const auto& [key, windows] : windows_)
      windows.for_each([this](const Pane& pane) { never_fired_ += pane.unfired; });
    if (never_fired_ > 0) {
      this->context_.warn(
          "\"" + this->context_.name +
          "\": some records are in no result, because their windows ended "
          "before the trigger fired again\n  A count window or a count trigger emits only full counts.");
    }
    return Progress::done;
  }

  std::uint64_t open_windows() const override { return panes_; }

  StateShape state_shape() const override {
    return keyed_shape<Key, Window, Trigger, bool, bool, std::uint32_t, decltype(Pane::stored), TimerList>(
        assigner_.describe() + (domain == TimeDomain::processing ? " in processing time" : "") + lateness_.describe() +
        ", kept for each key");
  }

  void save(const CheckpointOrder&, Snapshot& snapshot) override {
    for (const auto& entry : windows_) {
      entry.second.for_each([&](const Pane& pane) {
        snapshot.add(entry.first, pane.window, pane.trigger, pane.complete, pane.unfired, pane.revision, pane.stored,
                     pane.timers.list());
      });
    }
  }

  void restore_entry(Deserializer& entries) override {
    const Entry entry = windows_.find_or_add(entries.read<Key>(), [] { return Windows(); });
    ++panes_;
    Pane& pane = entry->second.insert({entries.read<Window>(), trigger_});
    entries.read_into(pane.trigger);
    entries.read_into(pane.complete);
    entries.read_into(pane.unfired);
    entries.read_into(pane.revision);
    entries.read_into(pane.stored);
    pane.timers.set_all(entries.read<TimerList>());
    book_or_drop(pane, entry);
  }

 private:
  static constexpr bool can_be_late = Assigner::clock == WindowClock::event_time;
  static constexpr bool expires = Assigner::clock != WindowClock::none;
  static constexpr TimeDomain domain =
      Assigner::clock == WindowClock::processing_time ? TimeDomain::processing : TimeDomain::event;
  static constexpr TimeDomain other_domain = domain == TimeDomain::event ? TimeDomain::processing : TimeDomain::event;

  /// One key's share of one window.
  struct Pane {
    Window window;
    [[no_unique_address]] Trigger trigger;
    /// The window's clock has passed its end.
    bool complete = false;
    /// It holds records that no firing has seen.
    bool unfired = false;
    std::uint32_t revision = 0;
    std::optional<typename Content::Stored> stored = {};
    Timers timers = {};
  };
  using Windows = OpenWindows<Pane>;
  using Entry = typename DenseKeyMap<Key, Windows>::Found;

  /// Null if the window has expired.
  Pane* pane_for(Window window, Windows& windows) {
    Pane* pane = windows.ending_from(Assigner::merges ? window.start : window.end);
    if constexpr (Assigner::merges) {
      if (pane != nullptr && pane->window.start <= window.end) {
        const bool holds_it = pane->window.start <= window.start && window.end <= pane->window.end;
        return holds_it ? pane : &merge_sessions(*pane, window, windows);
      }
    } else if (pane != nullptr && pane->window == window) {
      return pane;
    }
    if (can_be_late && lateness_.expired(window, clocks_.watermark)) return nullptr;
    ++panes_;
    return &windows.insert({window, trigger_, is_complete(window)});
  }

  void close(const Pane& pane, Windows& windows) {
    --panes_;
    windows.erase(pane);
  }

  /// Grows `merged`, the first session that the window overlaps or touches, by the window and all other such sessions.
  Pane& merge_sessions(Pane& merged, const Window& window, Windows& windows) {
    std::vector<Trigger> later_triggers;
    Timestamp end = std::max(merged.window.end, window.end);
    // Only a window that reaches beyond this session can touch a later one.
    while (merged.window.end < window.end) {
      Pane* part = windows.ending_from(merged.window.end + Duration(1));
      if (part == nullptr || part->window.start > window.end) break;
      end = std::max(end, part->window.end);
      merged.unfired |= part->unfired;
      if (merged.stored && part->stored) content_.merge(*merged.stored, *part->stored);
      if (!merged.stored) merged.stored = std::move(part->stored);
      later_triggers.push_back(std::move(part->trigger));
      close(*part, windows);
    }
    merged.window = {std::min(merged.window.start, window.start), end};
    merged.complete = is_complete(merged.window);
    merged.revision = 0;
    merged.timers.clear();

    TriggerContext context = context_for(merged);
    const Trigger first_trigger = std::exchange(merged.trigger, trigger_);
    merged.trigger.merge(first_trigger, context);
    for (const Trigger& part : later_triggers) merged.trigger.merge(part, context);
    return merged;
  }

  void add(const T& value, Timestamp time, Pane& pane, Entry entry) {
    if (pane.stored) {
      content_.add(*pane.stored, value, time);
    } else {
      pane.stored = content_.start(value, time);
    }
    pane.unfired = true;
    TriggerContext context = context_for(pane);
    act(pane.trigger.on_record(value, time, context), pane.complete ? Timing::late : Timing::early, pane, entry->first);
    book_or_drop(pane, entry);
  }

  void on_due(Entry entry, Pane& pane, Timer due) {
    const bool ends = due.domain == domain && !pane.complete && end_time(pane.window) <= due.time;
    const Timing timing = ends ? Timing::on_time : timing_of(pane);
    pane.complete |= ends;
    if constexpr (TakesTimers<Trigger>) {
      if (pane.timers.erase(due) || ends) {
        TriggerContext context = context_for(pane);
        act(pane.trigger.on_timer(ends ? Timer{pane.window.last(), domain} : due, context), timing, pane, entry->first);
      }
    }
    if (due.domain == domain && expires && expiry_time(pane.window) <= due.time) {
      never_fired_ += pane.unfired;
      close(pane, entry->second);
    } else {
      book_or_drop(pane, entry);
    }
    if (entry->second.empty()) windows_.erase(entry);
  }

  void act(TriggerAction action, Timing timing, Pane& pane, const Key& key) {
    if (action == TriggerAction::wait) [[likely]]
      return;
    if (action != TriggerAction::purge && pane.stored) {
      content_.fire(*pane.stored, pane.window, [&](const auto& result) {
        Collector<Out> out(this->outputs_, typed<Out>(this->outputs_[0]), pane.window.last(), Origin());
        emit_(key, Firing{pane.window, pane.revision++, timing}, result, out);
      });
    }
    if (action != TriggerAction::fire) pane.stored.reset();
    pane.unfired = false;
  }

  /// Books the pane's next turn. A window that never expires is dropped as soon as it holds nothing.
  void book_or_drop(Pane& pane, Entry entry) {
    if constexpr (!expires) {
      if (!pane.stored && pane.timers.empty() && StateKeeper::is_initial(pane.trigger, trigger_)) {
        close(pane, entry->second);
        return;
      }
    }
    Deadline own_turn = expires ? expiry_time(pane.window) : never;
    if (!pane.complete && (expires || TakesTimers<Trigger>)) own_turn = end_time(pane.window);
    const auto timer = [&](TimeDomain in) { return TakesTimers<Trigger> ? pane.timers.earliest(in) : never; };
    const auto target = [&] { return WindowTarget{entry.id(), pane.window.last()}; };
    this->book(pane.timers, domain, earlier(own_turn, timer(domain)), target);
    this->book(pane.timers, other_domain, timer(other_domain), target);
  }

  /// By the wall clock, records still come during a window's last millisecond.
  static Timestamp end_time(const Window& window) {
    return domain == TimeDomain::processing ? window.end : window.last();
  }
  Timestamp expiry_time(const Window& window) const { return can_be_late ? lateness_.expiry(window) : window.end; }
  bool is_complete(const Window& window) const {
    return domain == TimeDomain::event && window.last() <= clocks_.watermark;
  }
  static Timing timing_of(const Pane& pane) { return pane.complete ? Timing::late : Timing::early; }

  TriggerContext context_for(Pane& pane) const { return {{pane.timers, clocks_}, pane.window, domain, pane.complete}; }

  DenseKeyMap<Key, Windows>& table() { return windows_; }
  static EntryId key_in(const WindowTarget& target) { return target.key; }

  /// Null if the target's window is gone, even if its key has later ones.
  static Pane* cell_of(const WindowTarget& target, Windows& windows) {
    Pane* pane = windows.ending_from(target.inside + Duration(1));
    if (pane == nullptr) return nullptr;
    return (Assigner::merges ? pane->window.start : pane->window.last()) <= target.inside ? pane : nullptr;
  }

  Assigner assigner_;
  KeyOf key_of_;
  /// What each window's trigger starts as.
  Trigger trigger_;
  Content content_;
  Emit emit_;
  DenseKeyMap<Key, Windows> windows_;
  std::uint64_t panes_ = 0;
  /// Windows that ended with records that no firing had seen.
  std::uint64_t never_fired_ = 0;
};

}  // namespace flow
