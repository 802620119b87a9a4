#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

namespace flow::sql {

/// Memory for text, which stays in place until `clear`, also if the arena is moved.
class Arena {
 public:
  char* allocate(std::size_t size) {
    if (size > room_) [[unlikely]]
      grow(size);
    room_ -= size;
    used_ += size;
    next_ += size;
    return next_ - size;
  }

  std::string_view keep(std::string_view text) {
    if (text.empty()) return "";
    return {static_cast<char*>(std::memcpy(allocate(text.size()), text.data(), text.size())), text.size()};
  }

  std::size_t used() const { return used_; }
  /// Keeps the largest block for the next text, unless it is huge.
  void clear();

 private:
  void grow(std::size_t size);

  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would zero each block.
  std::vector<std::unique_ptr<char[]>> blocks_;
  std::size_t block_size_ = 0;
  char* next_ = nullptr;
  std::size_t room_ = 0;
  std::size_t used_ = 0;
};

}  // namespace flow::sql
