#include "bench/probe.hpp"

#include <fmt/format.h>

#include <list>
#include <memory>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "bench/readiness.hpp"

namespace omnishadow::bench {
namespace {

struct SceneProbe {
  SceneProbe(Device& device, const Scene& scene)
      : context(device.context()),
        lights(static_cast<int>(scene.lights.size())),
        stage(device, scene),
        judge(scene) {}

  std::optional<double> error(const Spec& spec) {
    try {
      check_shadow_memory(spec, lights);
    } catch (const InputError&) {
      return std::nullopt;
    }
    try {
      Renderer renderer(stage, spec);
      renderer.shadow_pass();
      return judge.score(renderer).error;
    } catch (const Unsupported&) {
      return std::nullopt;
    }
  }

  HeatResult race(const std::vector<Spec>& specs, const std::vector<std::size_t>& group, double deadline) {
    std::list<Renderer> renderers;
    std::vector<Work> works;
    std::vector<std::function<void()>> readiers;
    Heat heat;
    for (const std::size_t index : group) {
      if (!works.empty()) heat.pairings.push_back({works.size(), 0, false});
      Renderer& renderer = renderers.emplace_back(stage, specs[index]);
      works.emplace_back([&renderer] {
        renderer.shadow_pass();
        renderer.sampling();
      })();
      readiers.push_back(gbuffer_readier(stage, renderer));
    }
    context.finish();
    heat.workloads = choose_clock(clocks_of(context, ClockChoice::automatic), works).workloads;
    for (std::size_t i = 0; i < readiers.size(); ++i) heat.workloads[i].ready = readiers[i];
    HeatResult result = run_heats({heat}, {.seconds = deadline - wall_seconds()}).front();
    context.check();
    return result;
  }

  TuneTimes times(const std::vector<Spec>& specs, double seconds) {
    std::vector<Footprint> footprints;
    footprints.reserve(specs.size());
    for (const Spec& spec : specs) footprints.push_back({check_shadow_memory(spec, lights)});
    const auto groups = group_by_memory(footprints, limits::shadow_bytes);

    const double start = wall_seconds();
    TuneTimes found{.ratios = std::vector<Interval>(specs.size())};
    for (std::size_t g = 0; g < groups.size(); ++g) {
      const double share = static_cast<double>(g + 1) / static_cast<double>(groups.size());
      const HeatResult result = race(specs, groups[g], start + share * seconds);
      if (g == 0) found.first_ms = median(result.samples[0].time);
      for (std::size_t i = 0; i < groups[g].size(); ++i) found.ratios[groups[g][i]] = result.ratio(i, 0);
    }
    return found;
  }

  gl::Context& context;
  int lights;
  Stage stage;
  Judge judge;
};

}  // namespace

Probe probe_of(Device& device, const Scene& scene, std::function<void(std::string_view)> announce) {
  const auto probe = std::make_shared<SceneProbe>(device, scene);
  return {.error =
              [probe, announce](const Spec& spec) {
                announce(fmt::format("scoring {}", spec.text));
                return probe->error(spec);
              },
          .times =
              [probe, announce = std::move(announce)](const std::vector<Spec>& specs, double seconds) {
                announce(fmt::format("timing {} techniques", specs.size()));
                return probe->times(specs, seconds);
              }};
}

}  // namespace omnishadow::bench
