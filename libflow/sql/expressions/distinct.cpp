#include "libflow/sql/data/row_encoding.hpp"
#include "libflow/sql/expressions/accumulator.hpp"
#include "libflow/types/prefetch.hpp"

namespace flow::sql {
namespace {

/// With many groups, each look into one's tally misses the cache several times. So values that cannot cause an error
/// first wait, encoded, in the extra's text, and are counted many at a time.
class Distinct final : public Accumulator {
 public:
  Distinct(std::unique_ptr<Accumulator> inner, Storage storage, bool can_fail, Slot place)
      : inner_(std::move(inner)), can_fail_(can_fail), place_(place), decoded_(storage) {}

  void add(const Column& values, std::uint32_t row, Int times, Totals& totals) const override {
    if (values.is_null(row)) return;
    if (times < 0 || can_fail_) {
      catch_up(totals);
      return count(values, row, times, tally_of(place_.in(totals)), totals);
    }
    std::string& waiting = place_.in(totals).extra->text;
    encode_cell(values, row, waiting);
    if (waiting.size() >= most_waiting_bytes) catch_up(totals);
  }

  /// Each loop loads what the next one reads. A new value's entry cannot be loaded without making it, as yet with no
  /// count.
  void prefetch(const Column& values, std::span<const Addition> additions) const override {
    for (const Addition& next : additions) prefetch_bytes(place_.in(*next.totals).extra, sizeof(Extra));
    for (const Addition& next : additions) prefetch_bytes(&tally_of(place_.in(*next.totals)), sizeof(Tally));
    for (const auto& [totals, row] : additions) {
      if (values.is_null(row)) continue;
      Tally& tally = tally_of(place_.in(*totals));
      if (values.storage() == Storage::integer) entry_for(tally.numbers, values.get<Int>(row));
      if (values.storage() == Storage::text) entry_for(tally.texts, values.get<Text>(row));
    }
  }

  void merge(Totals& totals, const Totals& later) const override {
    catch_up(totals);
    const ConstState other = place_.in(later);
    for (const auto& [number, times] : tally_of(other).numbers) {
      decoded_.push(number);
      times_.push_back(times);
    }
    for (const auto& [text, times] : tally_of(other).texts) {
      decoded_.storage() == Storage::text ? decoded_.push(Text(text)) : RowReader(text).read_into(decoded_);
      times_.push_back(times);
    }
    decode(other.extra->text);
    count_decoded(totals);
  }

  bool is_behind(const Totals& totals) const override { return !place_.in(totals).extra->text.empty(); }

  void catch_up(Totals& totals) const override {
    if (!is_behind(totals)) return;
    std::string& waiting = place_.in(totals).extra->text;
    decode(waiting);
    waiting.clear();
    count_decoded(totals);
  }

  ValueView result(const Totals& totals, std::string& scratch) const override {
    return inner_->result(totals, scratch);
  }

 private:
  static constexpr std::size_t most_waiting_bytes = 400;

  void decode(Text encoded) const {
    for (RowReader reader(encoded); !reader.at_end(); times_.push_back(1)) reader.read_into(decoded_);
  }

  void count_decoded(Totals& totals) const {
    if (times_.empty()) return;
    // The inner aggregate's place comes before this one, so it moves no extra.
    Tally& tally = tally_of(place_.in(totals));
    for (std::uint32_t row = 0; row < decoded_.size(); ++row) count(decoded_, row, times_[row], tally, totals);
    decoded_.clear();
    times_.clear();
  }

  template <class Counts>
  Counts::iterator entry_for(Counts& counts, const auto& value) const {
    // Tables are merged in each other's order, so each needs a hash of its own.
    if (counts.bucket_count() == 0) counts = Counts(0, hasher_ = hasher_.next());
    if constexpr (std::same_as<typename Counts::key_type, Int>) {
      return counts.try_emplace(value).first;
    } else {
      return find_or_add(counts, value, [] { return Int{0}; });
    }
  }

  /// 1 if the value is new, -1 if it is gone, and otherwise 0.
  Int count_in(auto& counts, const auto& value, Int times) const {
    const auto entry = entry_for(counts, value);
    const Int before = std::exchange(entry->second, entry->second + times);
    if (before + times == 0) counts.erase(entry);
    return static_cast<Int>(before + times > 0) - static_cast<Int>(before > 0);
  }

  void count(const Column& values, std::uint32_t row, Int times, Tally& tally, Totals& totals) const {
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
  bool can_fail_;
  Slot place_;
  mutable KeyHasher hasher_;
  /// Values that are about to be counted, and how often each has come.
  mutable Column decoded_;
  mutable std::vector<Int> times_;
  mutable std::string encoded_;
};

}  // namespace

std::unique_ptr<Accumulator> distinct(std::unique_ptr<Accumulator> inner, Storage storage, bool can_fail,
                                      Slot::Allocator& places) {
  return std::make_unique<Distinct>(std::move(inner), storage, can_fail, places.take(0, true));
}

}  // namespace flow::sql
