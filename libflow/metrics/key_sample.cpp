#include "libflow/metrics/key_sample.hpp"

#include <algorithm>
#include <map>

namespace flow {
namespace {

constexpr std::size_t most_keys = 512;
constexpr std::uint32_t keys_from_a_batch = 4;
constexpr std::size_t longest_text = 100;

}  // namespace

void KeySample::take(Batch& batch, Partitioner& partitioner) {
  for (std::uint32_t count = std::min({keys_from_a_batch, batch.size(), allowance_}); count > 0; --count) {
    --allowance_;
    const auto position = batch.size() <= keys_from_a_batch ? count - 1 : scramble(taken_) % batch.size();
    const std::optional<std::string> text = partitioner.key_at(batch, static_cast<std::uint32_t>(position));
    if (!text) return;
    if (keys_.size() < most_keys) keys_.emplace_back();
    keys_[taken_++ % most_keys] = {hash_text(*text), text->substr(0, longest_text)};
  }
}

std::optional<KeyShare> KeySample::read(VertexId receiver) {
  allowance_ = keys_between_reads;
  if (keys_.empty()) return std::nullopt;
  std::map<std::uint64_t, std::uint32_t> counts;
  for (const Key& key : keys_) ++counts[key.hash];
  const auto top = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return KeyShare{receiver, std::ranges::find(keys_, top->first, &Key::hash)->text, top->second,
                  static_cast<std::uint32_t>(keys_.size())};
}

}  // namespace flow
