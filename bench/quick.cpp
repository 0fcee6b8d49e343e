#include "bench/quick.hpp"

#include <algorithm>

#include "bench/session.hpp"

namespace omnishadow::bench {

RunResult time_techniques(Device& device, const Scene& scene, const std::vector<Spec>& specs,
                          double seconds) {
  std::vector<Entrant> entrants;
  entrants.reserve(specs.size());
  for (const Spec& spec : specs) entrants.push_back({spec});
  return time_scene(device, scene, entrants, {.budget = {.seconds = seconds}, .calibrate = false}, nullptr)
      .run;
}

double seconds_for_each(std::size_t scenes) {
  return std::clamp(32 / static_cast<double>(std::max<std::size_t>(scenes, 1)), 2.0, 12.0);
}

}  // namespace omnishadow::bench
