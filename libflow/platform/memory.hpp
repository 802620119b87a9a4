#pragma once

namespace flow {

/// Gives the free memory of all this process's heaps back to the system. It locks each heap in turn, so call it seldom.
void release_free_memory();

}  // namespace flow
