#pragma once

#include <cstddef>
#include <functional>

namespace omnishadow {

/// Calls `body` with each index below `count`, on every core, and rethrows what it throws. Calls may nest.
/// The threads outlive the call, so a process that has used it must `exec` after a `fork`.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// The same for light bodies: it is given ranges [first, last) of at most `grain` indices.
void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t first, std::size_t last)>& body);

/// For each index in turn, calls `lead` on this thread, and then lets `body` run on any core.
void parallel_after(std::size_t count, const std::function<void(std::size_t)>& lead,
                    const std::function<void(std::size_t)>& body);

}  // namespace omnishadow
