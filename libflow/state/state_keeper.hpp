#pragma once

#include <type_traits>

#include "libflow/state/key_hash.hpp"
#include "libflow/state/ttl.hpp"

namespace flow {

template <class T>
class ValueState;
template <class T>
class ListState;
template <class Key, class Value>
class MapState;

template <class T>
inline constexpr bool can_expire = false;
template <class T>
inline constexpr bool can_expire<ValueState<T>> = true;
template <class T>
inline constexpr bool can_expire<ListState<T>> = true;
template <class Key, class Value>
inline constexpr bool can_expire<MapState<Key, Value>> = true;

template <class T>
struct Expires : std::bool_constant<can_expire<T>> {};

/// A `StateKeeper` does not look into optionals and containers.
template <class T>
struct HidesExpiringState : std::bool_constant<(Optional<T> || Collection<T>) && holds_type<Expires, T>()> {};

/// An operator's view of one key's state: a value, or a struct whose members may be states that expire.
struct StateKeeper {
  /// Moves the state's clocks on, and removes what has expired.
  template <class State>
  static void advance(State& state, Timestamp event_time, Timestamp wall_clock) {
    for_each_expiring(state, [&](auto& part) {
      part.clock_.advance(event_time, wall_clock);
      part.remove_expired();
    });
  }

  template <class State>
  static Deadline next_expiry(const State& state, TimeDomain domain) {
    Deadline next;
    for_each_expiring(state, [&](const auto& part) {
      if (part.clock_.ttl().counts(domain) && !part.empty()) next = earlier(next, part.first_expiry());
    });
    return next;
  }

  template <class State>
  static bool has_ttl(const State& state, TimeDomain domain) {
    bool found = false;
    for_each_expiring(state, [&](const auto& part) { found |= part.clock_.ttl().counts(domain); });
    return found;
  }

  /// Whether the state holds nothing that a new key would not start with, so that it need not be kept.
  template <class State>
  static bool is_initial(const State& state, const State& initial) {
    if constexpr (can_expire<State> || Collection<State>) {
      return state.empty() && initial.empty();
    } else if constexpr (Optional<State>) {
      return state && initial ? is_initial(*state, *initial) : !state && !initial;
    } else if constexpr (Composite<State>) {
      return all_parts_match(state, initial,
                             [](const auto& now, const auto& initially) { return is_initial(now, initially); });
    } else {
      return same_key(state, initial);
    }
  }

 private:
  template <class State, class Visit>
  static void for_each_expiring([[maybe_unused]] State& state, [[maybe_unused]] const Visit& visit) {
    if constexpr (can_expire<std::remove_const_t<State>>) {
      visit(state);
    } else if constexpr (Composite<std::remove_const_t<State>>) {
      for_each_part(state, [&](auto& part) { for_each_expiring(part, visit); });
    }
  }
};

}  // namespace flow
