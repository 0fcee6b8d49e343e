#include "bench/record.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "base/lines.hpp"

namespace omnishadow::bench {

Machine this_machine() {
  Machine machine{.cpu = "unknown CPU"};
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) {
      machine.cpu = line.substr(colon + 2);
      break;
    }
  }
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) machine.threads = CPU_COUNT(&allowed);
  if (const char* threads = std::getenv("LP_NUM_THREADS")) machine.renderer_threads = threads;
  return machine;
}

void append(BenchResult& all, const BenchResult& more) {
  if (more.run.context) {
    all.run.context = more.run.context;
    all.machine = more.machine;
  }
  all.run.results.append_range(more.run.results);
  all.run.comparisons.append_range(more.run.comparisons);
  all.run.sweeps.append_range(more.run.sweeps);
  all.series.append_range(more.series);
  add_new(all.run.notes, more.run.notes);
}

}  // namespace omnishadow::bench
