#include "libflow/runtime/output_channel.hpp"

#include <numeric>

namespace flow {

void OutputChannel::send_content(Batch& batch) {
  if (batch.empty()) return;
  if (!batch.has_records() && !batch.has_partials() && !batch.layout().every_mark) {
    send(Watermark{id_, batch.marks().front().watermark});
    batch.clear();
    return;
  }
  carries_partials_ = batch.has_partials();
  if (spares_.empty()) spares_.push_back(batch.make_empty());
  BatchPtr sealed = std::move(spares_.back());
  spares_.pop_back();
  sealed->swap(batch);
  send(Records{id_, std::move(sealed)});
}

void OutputChannel::send(ChannelEvent event) {
  if (std::holds_alternative<Records>(event) || std::holds_alternative<CheckpointBarrier>(event)) open();
  open_ = true;
  backlog_.push_back(std::move(event));
  send_backlog();
}

void OutputChannel::open() {
  if (!open_) send(Watermark{id_, Timestamp::min()});
}

void OutputChannel::on_credit(Credit credit) {
  if (in_flight_.empty()) return;
  in_flight_.erase(in_flight_.begin());
  ahead_ = credit.ahead;
  credit.spent->clear();
  spares_.push_back(std::move(credit.spent));
  send_backlog();
}

void OutputChannel::send_backlog() {
  auto next = backlog_.begin();
  for (; next != backlog_.end(); ++next) {
    if (const auto* records = std::get_if<Records>(&*next)) {
      const std::size_t bytes = records->batch->bytes();
      const std::size_t total = std::accumulate(in_flight_.begin(), in_flight_.end(), bytes);
      if (in_flight_.size() == max_batches_in_flight ||
          (!in_flight_.empty() && (ahead_ || total > max_bytes_in_flight)))
        break;
      in_flight_.push_back(bytes);
    }
    link_.send_downstream(std::move(*next));
  }
  backlog_.erase(backlog_.begin(), next);
}

}  // namespace flow
