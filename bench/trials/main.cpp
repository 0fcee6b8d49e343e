// Trials of the timing engine on real shadow passes whose true ratio is known, for scripts/timing-trials.
// One pass draws the maps of N copies of a scene's light, and the other those of N + 1: it has 1/N more to
// do.

#include <fmt/format.h>

#include <string>

#include "bench/calibration.hpp"
#include "render/renderer.hpp"
#include "scene/load.hpp"

namespace omnishadow::bench {
namespace {

/// New for each trial, as the luck of where its memory lies is part of what a verdict must stand.
struct Contestant {
  Contestant(Device& device, Scene base, int lights, const Spec& spec)
      : scene(with_lights(std::move(base), lights)), stage(device, scene), renderer(stage, spec) {
    renderer.shadow_pass();
  }

  static Scene with_lights(Scene base, int count) {
    base.lights = std::vector(count, base.lights.front());
    return base;
  }

  Scene scene;
  Stage stage;
  Renderer renderer;
};

void run_trials(const Scene& scene, const Spec& spec, int lights, std::size_t pairs, int trials) {
  Device device({});
  const Calibration calibration(device.context());
  for (int trial = 0; trial < trials; ++trial) {
    Contestant less(device, scene, lights, spec);
    Contestant more(device, scene, lights + 1, spec);
    std::vector<Work> works{[&] { less.renderer.shadow_pass(); }, [&] { more.renderer.shadow_pass(); }};
    std::ranges::copy(calibration.works(), std::back_inserter(works));  // As in every round of `bench`.
    const Heat heat{choose_clock(clocks_of(device.context(), ClockChoice::automatic), works).workloads,
                    {{1, 0}}};
    const HeatResult result = run_heats({heat}, {.seconds = 600, .most_rounds = pairs}).front();
    const Interval ratio = result.ratio(1, 0);
    fmt::print("{} {:.4f} {:.4f} {:.4f} {}\n", verdict_of(ratio), ratio.middle, ratio.low, ratio.high,
               result.rounds());
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace omnishadow::bench

int main(int argc, char** argv) try {
  using namespace omnishadow;
  if (argc != 6) throw std::invalid_argument("usage: omnishadow-trials SCENE SPEC N PAIRS TRIALS");
  bench::run_trials(load_scene(find_scene(argv[1]).file), parse_spec(argv[2]), std::stoi(argv[3]),
                    std::stoul(argv[4]), std::stoi(argv[5]));
  return 0;
} catch (const std::exception& error) {
  std::fputs((std::string(error.what()) + '\n').c_str(), stderr);
  return 2;
}
