#include "libflow/runtime/wire.hpp"

#include "libflow/runtime/typed_batch.hpp"
#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

constexpr WireTypes types{make_batch<std::string>, make_batch<int>};

BatchPtr sample() {
  BatchPtr batch = make_batch<std::string>({.capacity = 16, .every_mark = true});
  typed<std::string>(*batch).push("tea", Timestamp::from_millis(5), Origin(SplitId{3}, 40));
  batch->mark(1, Timestamp::from_millis(4));
  typed<int>(batch->partials(make_batch<int>)).push(7, Timestamp::from_millis(2), Origin());
  batch->count_combined(9);
  return batch;
}

TEST_CASE("a batch crosses the wire with its times, origins, marks and partials") {
  const BatchPtr batch = from_wire(to_wire(*sample()), types);
  REQUIRE(batch->size() == 1);
  const auto& [value, time, origin] = typed<std::string>(*batch).records().front();
  CHECK(value == "tea");
  CHECK(time == Timestamp::from_millis(5));
  CHECK(origin.split() == SplitId{3});
  CHECK(origin.offset() == 40);
  CHECK(batch->marks() == sample()->marks());
  CHECK(batch->layout().capacity == 16);
  CHECK(batch->layout().every_mark);
  CHECK(batch->combined() == 9);
  CHECK(typed<int>(*batch->take_partials()).records().front().value == 7);
}

TEST_CASE("bytes that are not a batch of the edge's types are refused") {
  const Bytes bytes = to_wire(*sample());
  for (std::size_t length = 0; length < bytes.size(); ++length) {
    CHECK_THROWS_AS(from_wire(bytes.substr(0, length), types), Error);
  }
  CHECK_THROWS_AS(from_wire(bytes + "x", types), Error);
  CHECK_THROWS_AS(from_wire(bytes, {.make_records = types.make_records}), Error);
}

}  // namespace
}  // namespace flow::test
