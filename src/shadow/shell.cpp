#include "shadow/shell.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "shadow/distance.hpp"

namespace omnishadow {
namespace {

bool ray_meets(glm::vec3 origin, glm::vec3 direction, const Bounds& box) {
  const glm::vec3 a = (box.low - origin) / direction;
  const glm::vec3 b = (box.high - origin) / direction;
  const glm::vec3 enter = glm::min(a, b);
  const glm::vec3 leave = glm::max(a, b);
  return std::max({enter.x, enter.y, enter.z, 0.F}) <= 1.0001F * std::min({leave.x, leave.y, leave.z});
}

/// How many times more the ray leaves the surface than it enters; nothing if it may start on the surface.
std::optional<int> net_exits(const Scene& scene, const Level& level, glm::vec3 origin, glm::vec3 direction,
                             float touching) {
  int exits = 0;
  for (const Cluster& cluster : level.clusters) {
    const bool close = distance_to(cluster.bounds, origin) <= touching;
    if (!close && !ray_meets(origin, direction, cluster.bounds)) continue;
    for (int triangle = 0; triangle < cluster.triangle_count; ++triangle) {
      const auto corner = [&](int index) {
        const std::uint8_t local = level.corners[cluster.first_corner + 3 * triangle + index % 3];
        return glm::dvec3(scene.positions[level.vertices[cluster.first_vertex + local]] - origin);
      };
      const double volume = glm::dot(corner(0), glm::cross(corner(1), corner(2)));
      if (close &&
          std::abs(volume) < touching * glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))))
        return {};
      bool crosses = true;
      for (int edge = 0; crosses && edge < 3; ++edge) {
        crosses = glm::dot(glm::cross(corner(edge), corner(edge + 1)), glm::dvec3(direction)) * volume > 0;
      }
      if (crosses) exits += volume > 0 ? 1 : -1;
    }
  }
  return exits;
}

}  // namespace

bool is_outside(const Scene& scene, const Caster& caster, glm::vec3 point) {
  const Shell& shell = caster.shell;
  if (shell.bounds.empty()) return false;
  // A face that holds the point, to within rounding, is seen edge-on and hides nothing.
  const float touching = 1e-6F * (glm::length(point) + farthest_distance(shell.bounds, point));
  if (distance_to(shell.bounds, point) > touching) return true;
  if (caster.chunk) return false;  // The count needs the whole surface.
  // Skew, so as not to run along a modeller's edges.
  for (const glm::vec3 direction : {glm::vec3(0.113F, 0.971F, 0.071F),
                                    {-0.953F, 0.137F, 0.089F},
                                    {0.061F, -0.149F, -0.967F},
                                    {0.701F, -0.307F, 0.641F}}) {
    if (std::ranges::none_of(shell.holes,
                             [&](const Bounds& hole) { return ray_meets(point, direction, hole); })) {
      return net_exits(scene, caster.levels[0], point, direction, touching) == 0;
    }
  }
  return false;
}

}  // namespace omnishadow
