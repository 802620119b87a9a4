#include "libflow/checkpoint/checkpoint_store.hpp"
#include "libflow/checkpoint/stored_file.hpp"
#include "libflow/formats/file_splits.hpp"
#include "libflow/operators/split_ledger.hpp"
#include "tests/support/memory_file_system.hpp"

namespace flow::test {
namespace {

template <class Read>
void unless_refused(Read read) {
  try {
    read();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
}

void read_all_of(FileSystem& files) {
  for (const OperatorState& saved : read_checkpoint(files, "saved").operators) {
    for (const TaskState& state : saved.subtasks) {
      unless_refused([&] { to_string(from_bytes<Layout>(state.entry_layout)); });
    }
    unless_refused([&] {
      for (const SplitProgress& split : merge_ledgers(saved.subtasks).listed) unpack<FileSplit>(split.position, "it");
    });
  }
}

}  // namespace
}  // namespace flow::test

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace flow::test;
  MemoryFileSystem files;
  files.write("saved/_metadata", {data, size});
  unless_refused([&] { read_all_of(files); });

  // No fuzzer would guess a checksum, so what follows the header of a file of one block gets a right one.
  constexpr std::size_t header_bytes = 32;
  if (size < header_bytes) return 0;
  files.remove("saved/_metadata");
  flow::write_stored_file(files, "saved/_metadata", std::vector{flow::Bytes(data + header_bytes, size - header_bytes)});
  unless_refused([&] { read_all_of(files); });
  return 0;
}
