#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "messages/batch.hpp"

namespace flow {

/// The batches that an operator writes to, one for each of its ports. They stay in place for the operator's life:
/// its task takes their content between two calls.
class Outputs {
 public:
  struct Port {
    BatchPtr batch;
    /// Whether anything downstream looks at watermarks.
    bool timed = false;
    /// The `SideOutput` that this port serves, if any.
    const void* tag = nullptr;
  };

  explicit Outputs(std::vector<Port> ports) : ports_(std::move(ports)) {}

  std::size_t size() const { return ports_.size(); }
  Batch& operator[](std::size_t port) { return *ports_[port].batch; }

  /// Null if nothing reads that side output.
  Batch* find(const void* tag) {
    const auto port = std::ranges::find(ports_, tag, &Port::tag);
    return port == ports_.end() ? nullptr : port->batch.get();
  }

  bool full() const {
    return deferring() || std::ranges::any_of(ports_, [](const Port& port) { return port.batch->full(); });
  }

  /// Leaves a result that is too large for one call to the task, which calls `step` under credit until it returns true,
  /// and only then goes on with the operator. Watermarks wait behind it.
  void defer(std::function<bool()> step) { deferred_.push_back(std::move(step)); }
  bool deferring() const { return !deferred_.empty(); }
  void continue_deferred() {
    if (deferred_.front()()) deferred_.pop_front();
  }

  /// The highest that has been sent.
  Timestamp watermark() const { return watermark_; }

  /// Sends a watermark after the records so far, unless it would not raise time.
  void mark(Timestamp watermark) {
    if (watermark <= watermark_) return;
    watermark_ = watermark;
    deferring() ? defer_mark(watermark) : mark_ports(watermark);
  }

  void mute_watermarks() { watermark_ = Timestamp::max(); }

  /// `mark` on the main port alone, after records that are already in its batch.
  void mark_main(std::uint32_t position, Timestamp watermark) {
    if (watermark <= watermark_) return;
    watermark_ = watermark;
    if (ports_.front().timed) ports_.front().batch->mark(position, watermark);
  }

 private:
  void mark_ports(Timestamp watermark) {
    for (const Port& port : ports_) {
      if (port.timed) port.batch->mark(port.batch->size(), watermark);
    }
  }

  [[gnu::noinline]] void defer_mark(Timestamp watermark) {
    defer([this, watermark] {
      mark_ports(watermark);
      return true;
    });
  }

  std::vector<Port> ports_;
  std::list<std::function<bool()>> deferred_;
  Timestamp watermark_ = Timestamp::min();
};

}  // namespace flow
