#include "libflow/runtime/replay.hpp"
#include "libflow/sql/connectors/table.hpp"
#include "libflow/sql/operators/joiner.hpp"
#include "libflow/state/key_map.hpp"

namespace flow::sql {
namespace {

class LookupJoin final : public Operator {
 public:
  LookupJoin(const OperatorSetup& setup, const KeyedSetup& keyed, const JoinShape& shape, LookupTable table)
      : Operator(setup),
        output_(keyed.output),
        view_(keyed.inlets),
        joiner_(shape, context_),
        table_(std::move(table)) {}

  Progress process(Input& input) override {
    if (!std::exchange(loaded_, true)) load();
    RowBatch& out = rows_of(outputs_[0]).shape(output_);
    const auto join_all = [&](Input& records) {
      return replay<RowRef>(*this, records, [&](const Record<RowRef>& record) {
        join(record.value, out);
        return !out.full();
      });
    };
    return view_.process(input, [] {}, join_all);
  }

 private:
  using Partners = std::span<const std::string>;

  /// How far a row has come among its key's, when the output filled up.
  struct Meeting {
    Partners::iterator next;
    bool has_partner = false;
  };

  void load() {
    RowBatch all;
    load_table(*table_.source, context_, all);
    if (!all.has_records()) return;
    RowRange range;
    const Rows rows = range(0, all.size());
    Evaluator key(table_.key, Surroundings::of(context_));
    Evaluator kept(table_.kept, Surroundings::of(context_));
    RowEncoder key_encoder;
    RowEncoder kept_encoder;
    const Text* keys = key_encoder.encode(key.evaluate(all, rows), rows);
    const Text* values = kept_encoder.encode(kept.evaluate(all, rows), rows);
    for (const std::uint32_t row : rows) rows_[std::string(keys[row])].emplace_back(values[row]);
  }

  void join(const RowRef& left, RowBatch& out) {
    const Text row = view_.kept(left.row);
    const RowBatch& batch = view_.batch();
    const Joiner::Stamp stamp{batch.time_at(left.row), batch.origin(left.row), batch.change(left.row)};
    const auto found = view_.can_match(left.row) ? rows_.find(left.key) : rows_.end();
    const Partners rights = found == rows_.end() ? Partners() : found->second;
    if (!meeting_) meeting_ = {rights.begin()};
    const auto pair = [&](Text, std::uint32_t match) {
      meeting_->has_partner = true;
      joiner_.emit_pair(match, out, stamp);
    };
    meeting_->next =
        joiner_.meet(left_side, row, stamp.origin, meeting_->next, rights.end(), std::identity(), out, pair);
    if (meeting_->next != rights.end()) return view_.repeat_row();
    joiner_.emit_single(left_side, row, std::exchange(meeting_, std::nullopt)->has_partner, out, stamp);
  }

  std::vector<Type> output_;
  RowView view_;
  Joiner joiner_;
  LookupTable table_;
  bool loaded_ = false;
  KeyMap<std::string, std::vector<std::string>> rows_;
  std::optional<Meeting> meeting_;
};

}  // namespace

OperatorFactory lookup_join(KeyedSetup keyed, JoinShape shape, LookupTable table) {
  return operator_factory<LookupJoin>(std::move(keyed), std::move(shape), std::move(table));
}

}  // namespace flow::sql
