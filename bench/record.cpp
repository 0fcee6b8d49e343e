#include "bench/record.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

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
  const auto add = [](auto& to, const auto& from) { to.append_range(from); };
  if (more.run.context) {
    all.run.context = more.run.context;
    all.machine = more.machine;
  }
  add(all.run.results, more.run.results);
  add(all.run.comparisons, more.run.comparisons);
  add(all.run.sweeps, more.run.sweeps);
  add(all.series, more.series);
  for (const std::string& note : more.run.notes) {
    if (std::ranges::count(all.run.notes, note) == 0) all.run.notes.push_back(note);
  }
}

}  // namespace omnishadow::bench
