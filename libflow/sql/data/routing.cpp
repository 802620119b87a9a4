#include "libflow/sql/data/routing.hpp"

#include <algorithm>
#include <optional>

#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/data/value_printer.hpp"

namespace flow::sql {
namespace {

class RowPartitioner final : public Partitioner {
 public:
  RowPartitioner(std::optional<std::vector<std::uint32_t>> key, std::vector<Type> types, std::uint32_t sender)
      : key_(std::move(key)), types_(std::move(types)), next_(sender) {}

  void scatter(Batch& batch, std::span<const BatchPtr> targets) override {
    const RowBatch& rows = rows_of(batch);
    share_out(rows, static_cast<std::uint32_t>(targets.size()));
    for (std::size_t index = 0; index < targets.size(); ++index) {
      RowBatch& target = rows_of(*targets[index]);
      const std::vector<std::uint32_t>& share = shares_[index];
      std::uint32_t before = 0;
      for (const Mark& mark : rows.marks()) {
        while (before < share.size() && share[before] < mark.position) ++before;
        target.mark(target.size() + before, mark.watermark);
      }
      target.append(rows, share);
    }
  }

  std::optional<std::string> key_at(Batch& batch, std::uint32_t position) override {
    return key_ ? key_text_of(rows_of(batch), position, *key_, types_) : std::nullopt;
  }

 private:
  void share_out(const RowBatch& rows, std::uint32_t count) {
    shares_.resize(count);
    for (auto& share : shares_) share.clear();
    const Rows all = range_(0, rows.size());
    if (count == 1) {
      shares_.front().assign(all.begin(), all.end());
    } else if (key_) {
      const Text* const keys = encoder_.encode(rows, *key_, all);
      for (const std::uint32_t row : all) shares_[subtask_of(key_group_of(keys[row]), count)].push_back(row);
    } else {
      for (const std::uint32_t row : all) {
        if (next_ >= count) next_ %= count;
        shares_[next_++].push_back(row);
      }
    }
  }

  std::optional<std::vector<std::uint32_t>> key_;
  std::vector<Type> types_;
  std::uint32_t next_;
  RowRange range_;
  RowEncoder encoder_;
  std::vector<std::vector<std::uint32_t>> shares_;
};

PartitionerFactory factory(std::optional<std::vector<std::uint32_t>> key, std::vector<Type> types) {
  return [key = std::move(key), types = std::move(types)](std::uint32_t sender, const Options&) {
    return std::make_unique<RowPartitioner>(key, types, sender);
  };
}

}  // namespace

PartitionerFactory by_columns(std::vector<std::uint32_t> columns, std::vector<Type> types) {
  return factory(std::move(columns), std::move(types));
}

PartitionerFactory rows_in_turn() { return factory(std::nullopt, {}); }

std::optional<std::string> key_text_of(const RowBatch& batch, std::uint32_t row, std::span<const std::uint32_t> columns,
                                       std::span<const Type> types) {
  if (types.empty()) return std::nullopt;
  ValuePrinter printer;
  std::vector<std::string> values(types.size());
  for (std::size_t index = 0; index < types.size(); ++index)
    printer.append(batch.column(columns[index]).view(row), types[index], values[index]);
  return values.size() == 1 ? values.front() : key_text(values);
}

}  // namespace flow::sql
