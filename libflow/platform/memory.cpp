#include "libflow/platform/memory.hpp"

#include <malloc.h>

namespace flow {

void release_free_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

}  // namespace flow
