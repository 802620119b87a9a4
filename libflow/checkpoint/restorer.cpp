#include "libflow/checkpoint/restorer.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace flow {
namespace {

void check_unchanged(std::string_view what, const std::string& before, const std::string& now) {
  if (before == now) return;
  throw Error(
      fmt::format("its state cannot be restored: {} {}, and not {}\n"
                  "  Change it back, or start without the state: --fresh.",
                  what, before, now.empty() ? "nothing" : now));
}

}  // namespace

Restorer::Restorer(const Restore& restore, const StateShape& shape, std::uint32_t subtask, std::uint32_t parallelism) {
  if (restore.states.empty()) return;
  const TaskState& sample = *std::ranges::max_element(restore.states, {}, &TaskState::meaning);
  check_unchanged("it is that of", sample.meaning, shape.meaning);
  if (shape.key == nullptr) return;
  // A key that gained a member would fall into another key group.
  check_unchanged("its keys are", to_string(from_bytes<Layout>(sample.key_layout)), to_string(*shape.key));
  migration_.emplace(from_bytes<Layout>(sample.entry_layout), *shape.entry, "its state");

  const KeyGroupRange own = key_groups_of(subtask, parallelism);
  const auto writers = static_cast<std::uint32_t>(restore.states.size());
  for (std::uint32_t writer = 0; writer < writers; ++writer) {
    const TaskState& state = restore.states[writer];
    if (own.overlaps(key_groups_of(writer, writers))) parts_.push_back({state.watermark, state.keyed, own});
  }
  std::ranges::sort(parts_, {}, &Part::watermark);
}

Progress Restorer::step(Operator& target) {
  Part& part = parts_.front();
  if (part.watermark > reached_) {
    if (const Progress progress = target.advance(part.watermark); progress != Progress::done) return progress;
    reached_ = part.watermark;
  }
  while (part.keyed && part.groups.first < part.groups.end) {
    const Bytes& stored = part.keyed->at(part.groups.first++);
    if (stored.empty()) continue;
    const Bytes migrated = migration_->changes_anything() ? migration_->apply(stored) : Bytes();
    for (Deserializer entries(migrated.empty() ? stored : migrated); !entries.at_end();) target.restore_entry(entries);
    return Progress::more;
  }
  parts_.pop_front();
  return Progress::more;
}

}  // namespace flow
