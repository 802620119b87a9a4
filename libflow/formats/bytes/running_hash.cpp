#include "libflow/formats/bytes/running_hash.hpp"

#include <algorithm>
#include <string>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace flow::formats {

struct RunningHash::State {
  XXH3_state_t xxh3{};
};

RunningHash::RunningHash() : state_(std::make_unique<State>()) { XXH3_64bits_reset(&state_->xxh3); }
RunningHash::~RunningHash() = default;

void RunningHash::add(std::string_view bytes) { XXH3_64bits_update(&state_->xxh3, bytes.data(), bytes.size()); }
std::uint64_t RunningHash::value() const { return XXH3_64bits_digest(&state_->xxh3); }

std::optional<std::uint64_t> hash_range(InputFile& file, std::uint64_t begin, std::uint64_t end) {
  constexpr std::uint64_t chunk_bytes = 256 << 10;
  RunningHash hash;
  for (std::string chunk; begin < end; begin += chunk.size()) {
    chunk.resize(std::min(chunk_bytes, end - begin));
    if (file.read_at(begin, chunk) < chunk.size()) return std::nullopt;
    hash.add(chunk);
  }
  return hash.value();
}

}  // namespace flow::formats
