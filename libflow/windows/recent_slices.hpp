#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>

#include "libflow/state/key_map.hpp"
#include "libflow/windows/window.hpp"

namespace flow {

/// Finds the content of slices that were used lately, without a search. Around a boundary records alternate between two
/// slices, and with much disorder among many.
template <class Content>
class RecentSlices {
 public:
  Content* find(Timestamp time) {
    if (!latest_.slice.contains(time)) [[unlikely]] {
      const Place& place = place_for(time);
      if (!place.slice.contains(time)) return nullptr;
      latest_ = place;
    }
    return latest_.content;
  }

  /// The slice holds that `time`.
  Content* remember(Timestamp time, const Window& slice, Content& content) {
    if (count_ == 0) width_ = std::max<std::uint64_t>(bits_of(slice.end) - bits_of(slice.start), 1);
    Place& place = place_for(time);
    count_ += place.content == nullptr ? 1 : 0;
    latest_ = place = {slice, &content};
    return &content;
  }

  /// Judges by the keys that `size_of` counts in one of them.
  bool outgrow_caches(auto size_of) const {
    return count_ > 0 && count_ * std::invoke(size_of, *latest_.content) > many_keys;
  }

  void forget() {
    if (count_ > 0) *this = {};
  }

 private:
  struct Place {
    Window slice;
    Content* content = nullptr;
  };

  static std::uint64_t bits_of(Timestamp time) { return static_cast<std::uint64_t>(time.millis()); }

  /// Only a guess that spreads them: slices need not be equally long, and one may come to have several places.
  Place& place_for(Timestamp time) { return places_[bits_of(time) / width_ % places_.size()]; }

  Place latest_;
  std::uint64_t width_ = 1;
  std::size_t count_ = 0;
  std::array<Place, 128> places_;
};

}  // namespace flow
