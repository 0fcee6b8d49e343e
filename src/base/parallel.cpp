#include "base/parallel.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>
#include <tbb/task_group.h>

namespace omnishadow {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) return body(0);  // Small jobs start no threads.
  tbb::parallel_for(std::size_t{0}, count, body);
}

void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for((count + grain - 1) / grain,
               [&](std::size_t range) { body(range * grain, std::min(count, (range + 1) * grain)); });
}

void parallel_after(std::size_t count, const std::function<void(std::size_t)>& lead,
                    const std::function<void(std::size_t)>& body) {
  tbb::task_group group;
  group.run_and_wait([&] {
    for (std::size_t index = 0; index < count; ++index) {
      lead(index);
      group.run([&body, index] { body(index); });
    }
  });
}

}  // namespace omnishadow
