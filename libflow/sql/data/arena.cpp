#include "libflow/sql/data/arena.hpp"

#include <algorithm>

namespace flow::sql {
namespace {

constexpr std::size_t smallest_block = 1 << 10;
constexpr std::size_t largest_usual_block = 2 << 20;

}  // namespace

void Arena::clear() {
  used_ = 0;
  if (blocks_.empty() || block_size_ > largest_usual_block) {
    *this = Arena();
    return;
  }
  blocks_.erase(blocks_.begin(), blocks_.end() - 1);
  next_ = blocks_.front().get();
  room_ = block_size_;
}

void Arena::grow(std::size_t size) {
  block_size_ = std::max(size, std::clamp(2 * block_size_, smallest_block, largest_usual_block));
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  next_ = blocks_.emplace_back(std::make_unique_for_overwrite<char[]>(block_size_)).get();
  room_ = block_size_;
}

}  // namespace flow::sql
