#pragma once

// What subtasks measure. Their JobMaster asks every `metrics_interval`.
//
//   RequestMetrics -> ReportMetrics

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "messages/finding.hpp"
#include "messages/status.hpp"

namespace flow {

inline constexpr std::chrono::seconds metrics_interval{1};

/// A record's disorder is how far its time lies behind the highest one before it in its split.
struct DisorderBucket {
  /// The bucket's highest disorder. It is at most an eighth above its lowest.
  Duration up_to{};
  /// From a sample, once a split has had many.
  std::uint64_t records = 0;
};

struct SplitMetrics {
  /// Such as a file's name, or `orders partition 3`.
  std::string name;
  std::uint64_t records = 0;
  std::uint64_t rejected = 0;
  // These three are `Timestamp::min()` until there is one.
  Timestamp watermark = Timestamp::min();
  Timestamp highest_time = Timestamp::min();
  Timestamp latest_time = Timestamp::min();
  Duration disorder_p99{};
  /// How long it has had nothing to read. Zero while it has something.
  Duration silent_for{};
  /// For how long records have come without raising its highest time.
  Duration still_for{};
  /// It holds no watermark back.
  bool idle = false;
  /// It is ahead, and waits for those that it is aligned with.
  bool paused = false;
};

/// Of a source, or of an operator that assigns timestamps. That counts its whole input as one split.
struct InputMetrics {
  bool endless = false;
  bool has_watermarks = false;
  /// How far watermarks trail the highest time. Empty until there has been one.
  std::optional<Duration> delay = {};
  std::optional<Duration> idle_after = {};
  std::optional<Duration> follow_clock_after = {};
  /// Those that are open.
  std::vector<SplitMetrics> splits = {};
  /// Those that have ended, as if they were one. In a watched folder, each lasts only a moment.
  std::optional<SplitMetrics> ended = {};
  /// Of all splits so far, without the empty buckets.
  std::vector<DisorderBucket> disorder = {};
};

/// The commonest key in a sample of what a subtask has lately sent to `receiver`.
struct KeyShare {
  VertexId receiver{};
  std::string key;
  std::uint32_t count = 0;
  std::uint32_t sampled = 0;
};

struct UserMetric {
  std::string name;
  bool is_counter = false;
  double value = 0;
};

/// Counts and times are since the attempt began.
struct TaskMetrics {
  /// On the subtask's own steady clock.
  std::chrono::nanoseconds age{};
  std::chrono::nanoseconds busy{};
  std::chrono::nanoseconds backpressured{};
  Counters counters = {};
  /// What it has been given, or if it has `input` what it has sent. `min()` until there is one; `max()` at the end.
  Timestamp watermark = Timestamp::min();
  bool idle = false;
  /// Each key counts by itself. Overlapping windows share their state, and count as fewer.
  std::uint64_t open_windows = 0;
  /// In its last checkpoint.
  std::uint64_t state_bytes = 0;
  std::optional<InputMetrics> input = {};
  std::vector<KeyShare> top_keys = {};
  std::vector<UserMetric> user_metrics = {};
  /// What it has found, and warned of, by itself.
  std::vector<Finding> findings = {};
};

struct RequestMetrics {
  TaskId task;
};

/// A subtask also sends one unasked before its last checkpoint.
struct ReportMetrics {
  TaskId task;
  TaskMetrics metrics;
};

}  // namespace flow
