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
    for (const std::uint32_t row : rows) encode(values[row], rows_[std::string(keys[row])]);
  }

  void join(const RowRef& left, RowBatch& out) {
    const Text row = view_.kept(left.row);
    const RowBatch& batch = view_.batch();
    const Joiner::Stamp stamp{batch.time_at(left.row), batch.origin(left.row), batch.change(left.row)};
    joiner_.clear();
    if (const auto found = rows_.find(left.key); found != rows_.end() && view_.can_match(left.row)) {
      for (RowReader rights(found->second); !rights.at_end();) joiner_.propose(left_side, row, *rights.read<Text>());
    }
    const Rows matches = joiner_.test();
    for (const std::uint32_t match : matches) joiner_.emit_pair(match, out, stamp);
    joiner_.emit_single(left_side, row, !matches.empty(), out, stamp);
  }

  std::vector<Type> output_;
  RowView view_;
  Joiner joiner_;
  LookupTable table_;
  bool loaded_ = false;
  /// Each key's rows, one after the other.
  KeyMap<std::string, std::string> rows_;
};

}  // namespace

OperatorFactory lookup_join(KeyedSetup keyed, JoinShape shape, LookupTable table) {
  return operator_factory<LookupJoin>(std::move(keyed), std::move(shape), std::move(table));
}

}  // namespace flow::sql
