#include <limits>

#include "libflow/runtime/wire.hpp"
#include "libflow/sql/data/routing.hpp"
#include "libflow/sql/data/row_encoding.hpp"
#include "tests/support/catch.hpp"

namespace flow::sql {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Int128 huge = Int128{1} << 100;

/// Each type with values in rising order, NULL first.
const std::vector<std::pair<Type, std::vector<Value>>> samples = {
    {Type::bigint(),
     {{}, std::numeric_limits<Int>::min(), Int{-129}, Int{-1}, Int{0}, Int{128}, std::numeric_limits<Int>::max()}},
    {Type::double_precision(), {{}, -infinity, -1.5, 0.0, 1e-300, 2.0, infinity}},
    {Type::decimal(38, 0), {{}, -huge, -(Int128{1} << 64), Int128{-1}, Int128{0}, Int128{1} << 63, huge}},
    {Type::string(), {{}, "", std::string(1, '\0'), "a", std::string(253, 'a'), std::string(254, 'a'), "é"}}};

void fill(RowBatch& batch) {
  std::vector<Type> types(samples.size());
  std::ranges::transform(samples, types.begin(), [](const auto& sample) { return sample.first; });
  batch.shape(types);
  for (std::uint32_t row = 0; row < 7; ++row) {
    for (std::size_t column = 0; column < samples.size(); ++column)
      batch.column(column).push_value(samples[column].second[row]);
    batch.commit(Timestamp::from_millis(row), Origin(SplitId{1}, row), static_cast<Change>(row % 4));
    batch.mark(row + 1, Timestamp::from_millis(row));
  }
}

bool holds_sample(const RowBatch& batch, std::uint32_t row, std::size_t sample) {
  return std::ranges::equal(batch.columns(), samples, [&](const Column* column, const auto& of) {
    return column->value(row) == of.second[sample];
  });
}

}  // namespace

TEST_CASE("rows have the same bytes one by one as in bulk, and decode to what they were") {
  RowBatch batch;
  fill(batch);
  RowEncoder encoder;
  const Text* const encoded = encoder.encode(batch.columns(), RowRange()(0, batch.size()));
  RowBatch decoded;
  decoded.shape_like(batch.columns());
  for (std::uint32_t row = 0; row < batch.size(); ++row) {
    std::string alone;
    encode_row(batch.columns(), row, alone);
    CHECK(alone == encoded[row]);
    decode_row(alone, decoded);
    CHECK(holds_sample(decoded, row, row));
  }
}

TEST_CASE("the bytes of a key never change, since stored state depends on them") {
  std::string key;
  for (const Value& value : std::vector<Value>{{}, Int{-2}, Int{300}, Int128{300}, "ab", -0.0})
    encode_value(value, key);
  CHECK(key == std::string("\0\2\xFE\3\x2C\1\3\x2C\1\3ab\x09\0\0\0\0\0\0\0\0", 21));
}

TEST_CASE("sort keys compare as their values do, in both directions") {
  for (const auto& [type, values] : samples) {
    for (const bool descending : {false, true}) {
      std::vector<std::string> keys;
      for (const Value& value : values)
        encode_sort_key(view_of(value), type, {descending, !descending}, keys.emplace_back());
      if (descending) std::ranges::reverse(keys);
      CHECK(std::ranges::adjacent_find(keys, std::greater_equal()) == keys.end());
    }
  }
}

TEST_CASE("a batch crosses the wire with its times, origins, changes and marks") {
  RowBatch batch;
  fill(batch);
  const BatchPtr received = from_wire(to_wire(batch), {make_row_batch});
  const RowBatch& rows = rows_of(*received);
  REQUIRE(rows.size() == batch.size());
  CHECK(rows.marks() == batch.marks());
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    CHECK(holds_sample(rows, row, row));
    CHECK((rows.time_at(row) == batch.time_at(row) && rows.origin(row).offset() == row &&
           rows.change(row) == batch.change(row)));
  }
}

TEST_CASE("a row goes to the owner of its key, and keeps its place among the watermarks") {
  RowBatch batch;
  fill(batch);
  const std::vector<BatchPtr> targets = {make_row_batch({}), make_row_batch({}), make_row_batch({})};
  by_columns({3})(0, {})->scatter(batch, targets);
  std::uint32_t total = 0;
  for (std::uint32_t target = 0; target < targets.size(); ++target) {
    const RowBatch& rows = rows_of(*targets[target]);
    for (std::uint32_t row = 0; row < rows.size(); ++row, ++total) {
      std::string key;
      encode_cell(rows.column(3), row, key);
      CHECK(subtask_of(key_group_of(key), 3) == target);
      CHECK(holds_sample(rows, row, rows.origin(row).offset()));
      for (const Mark& mark : rows.marks()) CHECK((row < mark.position) == (rows.time_at(row) <= mark.watermark));
    }
  }
  CHECK(total == batch.size());
}

TEST_CASE("a row's key is spelled for people, if its types are known") {
  RowBatch batch;
  fill(batch);
  CHECK(by_columns({0}, {Type::bigint()})(0, {})->key_at(batch, 2) == "-129");
  CHECK(by_columns({3, 1}, {Type::string(), Type::double_precision()})(0, {})->key_at(batch, 3) == "(a, 0.0)");
  CHECK(by_columns({0})(0, {})->key_at(batch, 2) == std::nullopt);
}

}  // namespace flow::sql
