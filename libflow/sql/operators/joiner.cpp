#include "libflow/sql/operators/joiner.hpp"

namespace flow::sql {

Joiner::Joiner(const JoinShape& shape, const OperatorContext& context) : kind_(shape.kind) {
  for (const std::size_t side : {left_side, right_side}) {
    for (const Type& type : shape.kept[side]) {
      types_.push_back(type);
      encode_null(nulls_[side]);
    }
  }
  if (shape.condition) condition_.emplace(std::span(&*shape.condition, 1), Surroundings::of(context));
}

Rows Joiner::test(Origin origin) {
  const Rows all = range_(0, static_cast<std::uint32_t>(candidates_.size()));
  if (!condition_ || all.empty()) return all;
  scratch_.clear();
  scratch_.shape(types_);
  for (const Pair& pair : candidates_) {
    append(pair, scratch_);
    scratch_.commit(Timestamp::min(), origin);
  }
  return condition_->select(scratch_, all);
}

void Joiner::emit_pair(std::uint32_t candidate, RowBatch& out, const Stamp& stamp) const {
  if (!gives_pairs(kind_)) return;
  append(candidates_[candidate], out);
  out.commit(stamp.time, stamp.origin, stamp.change);
}

void Joiner::emit_single(std::size_t side, Text row, bool has_partner, RowBatch& out, const Stamp& stamp) const {
  if (!tracks(side) || (kind_ != JoinKind::mark && has_partner != (kind_ == JoinKind::semi))) return;
  if (gives_pairs(kind_)) {
    append(side == left_side ? Pair{row, nulls_[right_side]} : Pair{nulls_[left_side], row}, out);
  } else if (const std::size_t columns = decode_row(row, out); kind_ == JoinKind::mark) {
    out.column(columns).push(static_cast<Int>(has_partner));
  }
  out.commit(stamp.time, stamp.origin, stamp.change);
}

}  // namespace flow::sql
