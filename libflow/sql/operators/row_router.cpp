#include "libflow/sql/operators/row_router.hpp"

#include "libflow/sql/data/routing.hpp"

namespace flow::sql {

void RowRouter::scatter(Batch& batch, std::span<const BatchPtr> targets) {
  view_.load(rows_of(batch));
  if (batch.has_records()) prepare(view_.batch(), view_.rows());
  inner_->scatter(view_.records(), shares_for(targets));
  for (std::size_t index = 0; index < targets.size(); ++index) hand_over(*shares_[index], *targets[index]);
}

void RowRouter::release(std::span<const BatchPtr> targets) {
  inner_->release(shares_for(targets));
  for (std::size_t index = 0; index < targets.size(); ++index) hand_over(*shares_[index], *targets[index]);
}

std::optional<std::string> RowRouter::key_at(Batch& batch, std::uint32_t position) {
  return key_text_of(rows_of(batch), position, view_.inlet().key, view_.inlet().key_types);
}

std::span<const BatchPtr> RowRouter::shares_for(std::span<const BatchPtr> targets) {
  while (shares_.size() < targets.size()) shares_.push_back(make_batch<RowRef>(targets.front()->layout()));
  return shares_;
}

void RowRouter::hand_over(Batch& share, Batch& target) {
  for (const Mark& mark : share.marks()) target.mark(target.size() + mark.position, mark.watermark);
  chosen_.clear();
  for (const Record<RowRef>& record : typed<RowRef>(share).records()) chosen_.push_back(record.value.row);
  if (!chosen_.empty()) rows_of(target).append(view_.batch(), chosen_);
  // A target with partials is sent at once, so it has none yet.
  if (share.partials() != nullptr) target.give_partials(share.take_partials());
  target.count_combined(share.combined());
  share.clear();
}

}  // namespace flow::sql
