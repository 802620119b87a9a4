#pragma once

#include <memory>

#include "libflow/runtime/partitioner.hpp"
#include "libflow/sql/operators/row_view.hpp"

namespace flow::sql {

/// Shares out columnar batches with one of the engine's partitioners of `RowRef`s.
class RowRouter : public Partitioner {
 public:
  RowRouter(Inlet inlet, std::unique_ptr<Partitioner> inner) : view_({std::move(inlet)}), inner_(std::move(inner)) {}

  void scatter(Batch& batch, std::span<const BatchPtr> targets) final;
  void release(std::span<const BatchPtr> targets) final;
  void assume_watermark(Timestamp watermark) final { inner_->assume_watermark(watermark); }
  std::optional<std::string> key_at(Batch& batch, std::uint32_t position) final;

 protected:
  virtual void prepare(const RowBatch& /*batch*/, Rows /*rows*/) {}

 private:
  std::span<const BatchPtr> shares_for(std::span<const BatchPtr> targets);
  void hand_over(Batch& share, Batch& target);

  RowView view_;
  std::unique_ptr<Partitioner> inner_;
  /// What the inner partitioner has given to each target.
  std::vector<BatchPtr> shares_;
  Positions chosen_;
};

}  // namespace flow::sql
