#include "libflow/checkpoint/snapshot.hpp"

namespace flow {

void Snapshot::file_entry(KeyGroup group, std::size_t size) {
  if (entries_++ == 0) groups_.resize(key_group_count);
  Bytes& entries = groups_[static_cast<std::size_t>(group)];
  if (entries.empty()) entries.reserve(group_bytes_);
  entries.append(entry_.data(), size);
  // A thousand groups grow side by side, which is more than the processor's own prefetcher follows.
  __builtin_prefetch(entries.data() + entries.size() + 64, 1);
}

}  // namespace flow
