#include "truth/enclosure.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include <fmt/format.h>

#include "image/mask.hpp"
#include "scene/transform.hpp"
#include "truth/surface.hpp"

namespace omnishadow {
namespace {

constexpr int probe_count = 32 * packet_size;

// Directions spread evenly over the sphere, on a Fibonacci spiral.
glm::vec3 probe_direction(int probe) {
  const double y = 1 - (2 * probe + 1.0) / probe_count;
  const glm::dvec2 round = std::sqrt(1 - y * y) * cos_sin(137.50776 * probe);
  return {round.x, y, round.y};
}

// The names of the casters that the light meets first, with how many probes each stops, the most first.
std::vector<std::pair<std::string, int>> first_casters(const Scene& scene, const Tracer& tracer,
                                                       glm::vec3 light) {
  std::map<std::string, int> stopped;
  for (int first = 0; first < probe_count; first += packet_size) {
    Lanes<glm::vec3> directions;
    for (int lane = 0; lane < packet_size; ++lane) directions[lane] = probe_direction(first + lane);
    for (const Hit& hit :
         tracer.first_hits(light, directions, (1U << packet_size) - 1, Tracer::Among::casters)) {
      if (hit.triangle != Hit::none) ++stopped[part_of(scene, hit.triangle).name];
    }
  }
  std::vector<std::pair<std::string, int>> casters(stopped.begin(), stopped.end());
  std::ranges::stable_sort(casters, std::greater(), [](const auto& caster) { return caster.second; });
  return casters;
}

}  // namespace

std::optional<std::string> describe_enclosure(const Scene& scene, const Tracer& tracer, std::size_t light,
                                              const Image& golden) {
  std::uint32_t lit = 0;
  std::uint32_t shadowed = 0;
  for (const std::uint8_t value : golden.bytes) {
    lit += value == visibility::lit ? 1 : 0;
    shadowed += value == visibility::shadowed ? 1 : 0;
  }
  if (shadowed <= std::uint64_t{100} * lit) return {};

  int stopped = 0;
  std::vector<std::string> names;
  for (const auto& [name, probes] : first_casters(scene, tracer, scene.lights[light].position)) {
    if (names.size() < 3 && stopped < probe_count * 3 / 4) names.push_back(name);
    stopped += probes;
  }
  if (stopped < probe_count * 9 / 10) return {};
  return fmt::format(
      "light {} is shut inside \"{}\" and reaches {} in view: move it, or let it through with no_cast or "
      "casts = false",
      light, fmt::join(names, "\", \""), lit == 0 ? "nothing" : "almost nothing");
}

}  // namespace omnishadow
