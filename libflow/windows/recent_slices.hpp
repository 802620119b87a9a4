#pragma once

#include <array>

#include "libflow/windows/window.hpp"

namespace flow {

/// Finds the content of the two slices that were used last: around a boundary, records alternate between them.
template <class Content>
class RecentSlices {
 public:
  Content* find(Timestamp time) const {
    if (slices_[0].contains(time)) [[likely]]
      return contents_[0];
    return slices_[1].contains(time) ? contents_[1] : nullptr;
  }

  Content* remember(const Window& slice, Content& content) {
    slices_ = {slice, slices_[0]};
    contents_ = {&content, contents_[0]};
    return &content;
  }

  /// Null if nothing is remembered.
  Content* latest() const { return contents_[0]; }
  void forget() { *this = {}; }

 private:
  std::array<Window, 2> slices_;
  std::array<Content*, 2> contents_{};
};

}  // namespace flow
