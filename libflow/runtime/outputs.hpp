#pragma once

#include <algorithm>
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
    return std::ranges::any_of(ports_, [](const Port& port) { return port.batch->full(); });
  }

  /// The highest that has been sent.
  Timestamp watermark() const { return watermark_; }

  /// Sends a watermark after the records so far, unless it would not raise time.
  void mark(Timestamp watermark) {
    if (watermark <= watermark_) return;
    watermark_ = watermark;
    for (const Port& port : ports_) {
      if (port.timed) port.batch->mark(port.batch->size(), watermark);
    }
  }

  /// The same on the main port alone, after records that are already in its batch.
  void mark_main(std::uint32_t position, Timestamp watermark) {
    if (watermark <= watermark_) return;
    watermark_ = watermark;
    if (ports_.front().timed) ports_.front().batch->mark(position, watermark);
  }

 private:
  std::vector<Port> ports_;
  Timestamp watermark_ = Timestamp::min();
};

}  // namespace flow
