#pragma once

// Between subtasks. Everything on a channel keeps its order; only `Records` need credit.
//
// A channel opens with a `Watermark`, `Idle` or `EndOfInput`, and a subtask takes nothing more until all its channels
// have opened. Otherwise a sender with nothing to send would hold time back for a moment, and a race would decide
// which records are late.

#include <variant>

#include "messages/batch.hpp"
#include "messages/checkpoint.hpp"
#include "messages/ids.hpp"
#include "messages/timestamp.hpp"

namespace flow {

struct Records {
  ChannelId channel;
  BatchPtr batch;
};

/// For a channel that has no records to carry the watermark as a mark.
struct Watermark {
  ChannelId channel;
  Timestamp time;
};

/// Do not wait for this channel's watermark until it is `Active` again.
struct Idle {
  ChannelId channel;
};

struct Active {
  ChannelId channel;
};

/// Everything before it belongs to the checkpoint. The receiver parks what follows until all its channels agree.
struct CheckpointBarrier {
  ChannelId channel;
  CheckpointOrder checkpoint;
};

/// Only barriers follow. This is not a watermark: time ends when every channel has ended.
struct EndOfInput {
  ChannelId channel;
};

using ChannelEvent = std::variant<Records, Watermark, Idle, Active, CheckpointBarrier, EndOfInput>;

/// Upstream: the channel's oldest batch is used up, and comes back to be filled again.
struct Credit {
  ChannelId channel;
  BatchPtr spent;
  /// The channel is far ahead of the receiver's event time, so that its records only pile up in state. Until further
  /// credit says otherwise, it may have just one batch in flight.
  bool ahead = false;
};

/// `Records` on their way to another worker.
struct EncodedRecords {
  ChannelId channel;
  Bytes batch;
};

/// `Credit` for those. The batch itself has stayed with its sender.
struct RemoteCredit {
  ChannelId channel;
  bool ahead = false;
};

}  // namespace flow
