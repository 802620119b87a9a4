#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/expressions/accumulator.hpp"

namespace flow::sql {
namespace {

class Distinct final : public Accumulator {
 public:
  Distinct(std::unique_ptr<Accumulator> inner, Storage storage, Slot place)
      : inner_(std::move(inner)), place_(place), merged_(storage) {}

  void add(const Column& values, std::uint32_t row, Int times, Totals& totals) const override {
    if (!values.is_null(row)) count(values, row, times, totals);
  }

  void add_all(const Column& values, Rows rows, Totals* const* totals, std::uint32_t& row) const override {
    for (const std::uint32_t each : rows) add(values, row = each, 1, **totals++);
  }

  void merge(Totals& totals, const Totals& later) const override {
    const Tally& tally = tally_of(place_.in(later));
    for (const auto& [number, times] : tally.numbers) {
      merged_.clear();
      merged_.push(number);
      count(merged_, 0, times, totals);
    }
    for (const auto& [text, times] : tally.texts) {
      merged_.clear();
      if (merged_.storage() == Storage::text) {
        merged_.push(Text(text));
      } else {
        RowReader(text).read_into(merged_);
      }
      count(merged_, 0, times, totals);
    }
  }

  ValueView result(const Totals& totals, std::string& scratch) const override {
    return inner_->result(totals, scratch);
  }

 private:
  /// 1 if the value is new, -1 if it is gone, and otherwise 0.
  Int count_in(auto& counts, const auto& value, Int times) const {
    // Tables are merged in each other's order, so each needs a hash of its own.
    if (counts.bucket_count() == 0) counts = std::remove_cvref_t<decltype(counts)>(0, hasher_ = hasher_.next());
    const auto entry = find_or_add(counts, value, [] { return Int{0}; });
    const Int before = std::exchange(entry->second, entry->second + times);
    if (before + times == 0) counts.erase(entry);
    return static_cast<Int>(before + times > 0) - static_cast<Int>(before > 0);
  }

  void count(const Column& values, std::uint32_t row, Int times, Totals& totals) const {
    Tally& tally = tally_of(place_.in(totals));
    Int change = 0;
    if (values.storage() == Storage::integer) {
      change = count_in(tally.numbers, values.get<Int>(row), times);
    } else if (values.storage() == Storage::text) {
      change = count_in(tally.texts, values.get<Text>(row), times);
    } else {
      encoded_.clear();
      encode_cell(values, row, encoded_);
      change = count_in(tally.texts, encoded_, times);
    }
    if (change != 0) inner_->add(values, row, change, totals);
  }

  std::unique_ptr<Accumulator> inner_;
  Slot place_;
  mutable KeyHasher hasher_;
  mutable Column merged_;
  mutable std::string encoded_;
};

}  // namespace

std::unique_ptr<Accumulator> distinct(std::unique_ptr<Accumulator> inner, Storage storage, Slot::Allocator& places) {
  return std::make_unique<Distinct>(std::move(inner), storage, places.take(0, true));
}

}  // namespace flow::sql
