#pragma once

#include "libflow/windows/window.hpp"

namespace flow {

/// Windows whose bounds are the same for every key. In order of their ends, their starts never go back.
class WindowGrid {
 public:
  struct Placement {
    /// The stretch around the time in which no window starts or ends.
    Window slice;
    /// The first and the last window that hold the time, unless it falls between windows.
    Window first;
    Window last;
    bool in_gap = false;
  };

  virtual ~WindowGrid() = default;

  /// Throws an `Error` for a time so extreme that its windows have no bounds.
  virtual Placement place(Timestamp time) const = 0;
  virtual Window first_ending_after(Timestamp time) const = 0;
  /// Whether a time can be in several windows.
  virtual bool overlaps() const = 0;

  Window after(const Window& window) const { return first_ending_after(window.end); }
};

/// Windows of one size, which start at the offset plus each multiple of the slide.
class SlidingGrid final : public WindowGrid {
 public:
  SlidingGrid(Duration size, Duration slide, Duration offset = {});

  /// Shifts the windows, which are otherwise aligned to the epoch.
  [[nodiscard]] SlidingGrid offset(Duration offset) const { return {size_, slide_, offset}; }

  Placement place(Timestamp time) const override;
  Window first_ending_after(Timestamp time) const override;
  bool overlaps() const override { return size_ > slide_; }

 private:
  Window last_starting_by(Timestamp time) const;

  Duration size_;
  Duration slide_;
  Duration offset_;
};

inline SlidingGrid tumbling(Duration size) { return {size, size}; }
inline SlidingGrid sliding(Duration size, Duration slide) { return {size, slide}; }

}  // namespace flow
