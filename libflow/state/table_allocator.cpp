#include "libflow/state/table_allocator.hpp"

#include <new>
#include <sys/mman.h>

#include "libflow/types/prefetch.hpp"

namespace flow {
namespace {

constexpr std::size_t huge_page = 2 << 20;

std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{bytes >= huge_page ? huge_page : cache_line};
}

}  // namespace

void* allocate_table(std::size_t bytes) {
  void* memory = ::operator new(bytes, alignment_for(bytes));
  if (bytes >= huge_page) ::madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void free_table(void* memory, std::size_t bytes) noexcept { ::operator delete(memory, alignment_for(bytes)); }

}  // namespace flow
