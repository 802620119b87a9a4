#pragma once

#include <cstddef>

namespace flow {

void* allocate_table(std::size_t bytes);
void free_table(void* memory, std::size_t bytes) noexcept;

/// Puts large tables on huge pages. On small ones, nearly every random access would also miss the processor's
/// table of pages, which in a virtual machine costs more than the access itself.
template <class T>
struct TableAllocator {
  using value_type = T;

  TableAllocator() = default;
  template <class Other>
  TableAllocator(const TableAllocator<Other>&) {}

  static T* allocate(std::size_t count) { return static_cast<T*>(allocate_table(count * sizeof(T))); }
  static void deallocate(T* memory, std::size_t count) noexcept { free_table(memory, count * sizeof(T)); }

  friend bool operator==(TableAllocator, TableAllocator) = default;
};

}  // namespace flow
