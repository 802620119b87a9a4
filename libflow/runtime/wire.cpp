#include "libflow/runtime/wire.hpp"

#include "libflow/types/serialization.hpp"

namespace flow {
namespace {

void read_marks(Deserializer& in, Batch& batch) {
  std::uint32_t previous = 0;
  for (auto left = in.read<std::uint64_t>(); left > 0; --left) {
    const auto position = in.read<std::uint32_t>();
    if (position < previous || position > batch.size()) throw Error("a batch has a watermark out of place");
    batch.marks().push_back({position, in.read<Timestamp>()});
    previous = position;
  }
}

}  // namespace

Bytes to_wire(const Batch& batch) {
  Bytes out;
  // Enough as a rule, since records take no less room in memory.
  out.reserve(batch.bytes() + (batch.marks().size() + 4) * sizeof(Mark));
  serialize(batch.layout().capacity, out);
  serialize(batch.layout().every_mark, out);
  batch.write_records(out);
  serialize(std::uint64_t{batch.marks().size()}, out);
  for (const Mark& mark : batch.marks()) {
    serialize(mark.position, out);
    serialize(mark.watermark, out);
  }
  serialize(batch.combined(), out);
  serialize(batch.partials() != nullptr, out);
  if (batch.partials() != nullptr) batch.partials()->write_records(out);
  return out;
}

BatchPtr from_wire(std::string_view bytes, const WireTypes& types, BatchPtr spare) {
  Deserializer in(bytes);
  const BatchLayout layout{.capacity = in.read<std::uint32_t>(), .every_mark = in.read<bool>()};
  BatchPtr batch = spare ? std::move(spare) : types.make_records(layout);
  batch->clear();
  batch->read_records(in);
  read_marks(in, *batch);
  batch->count_combined(in.read<std::uint64_t>());
  if (in.read<bool>()) {
    if (types.make_partials == nullptr) throw Error("a batch has partial sums that its receiver does not take");
    batch->partials(types.make_partials).read_records(in);
  }
  if (!in.at_end()) throw Error("a batch is longer than its content");
  return batch;
}

}  // namespace flow
