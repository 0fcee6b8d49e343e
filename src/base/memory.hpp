#pragma once

#include <malloc.h>

namespace omnishadow {

/// A worker frees and remakes megabytes for each case, and a software renderer for each draw. Whether glibc
/// hands them back to the kernel, to be faulted in again, otherwise depends on what happens to lie at the top
/// of the heap: the same pass can take twice as long in one process as in another.
inline void keep_freed_memory() {
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);  // The most that glibc takes.
}

}  // namespace omnishadow
