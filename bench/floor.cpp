#include "bench/floor.hpp"

#include "bench/statistics.hpp"

namespace omnishadow::bench {

bool is_quicker(const Work& second, const Work& first, const Clocks& clocks, double seconds) {
  constexpr std::size_t most_pairs = 21;
  // A first run compiles the driver's own code.
  clocks.wall(first);
  clocks.wall(second);
  std::vector<double> gains;
  do {
    const double before = clocks.wall(first);
    const double after = clocks.wall(second);
    gains.push_back(before - after);
    seconds -= before + after;
  } while (seconds > 0 && gains.size() < most_pairs);
  return median(gains) > 0;
}

Spec leanest_floor(Spec none, Stage& stage, const Scene& scene, const Clocks& clocks, double seconds) {
  if (scene.lights.size() > 1) {
    none.receivers = Receivers::visible;  // It too leaves out the cells that each light does not reach.
    return none;
  }
  // Forward shading saves a pass, and deferred shading saves lighting what is then drawn over.
  Spec forward = none;
  forward.shading = Shading::forward;
  Renderer in_one_pass(stage, forward);
  Renderer in_two(stage, none);
  return is_quicker([&] { in_two.frame(); }, [&] { in_one_pass.frame(); }, clocks, seconds) ? none : forward;
}

}  // namespace omnishadow::bench
