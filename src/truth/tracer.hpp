#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "scene/scene.hpp"

namespace omnishadow {

/// Rays go in packets of neighbours, one in each lane. A set of lanes is a bit mask.
constexpr int packet_size = 8;
template <typename Value>
using Lanes = std::array<Value, packet_size>;

struct Hit {
  static constexpr std::uint32_t none = UINT32_MAX;
  std::uint32_t triangle = none;
  float distance = 0;  ///< In lengths of the ray's direction.
};

/// The surface's end of a shadow ray.
struct RayStart {
  glm::dvec3 point{};
  glm::dvec3 normal{};  ///< Of unit length, on the light's side.
  double slack = 0;     ///< How far from the true surface rounding may have left the point.
};

/// Embree is watertight along edges, but a ray within a float's last bits of a vertex can miss every triangle
/// round it. Chance almost never aims that well. A symmetric scene does, so rays are turned by about this
/// many radians.
constexpr double grid_escape = 0x1p-19;

inline glm::vec3 off_the_grid(glm::dvec3 direction, double angle = grid_escape) {
  const glm::dvec3 size = glm::abs(direction);
  // Across the largest component, so that it is never along the ray.
  const glm::dvec3 aside = size.x >= size.y && size.x >= size.z ? glm::dvec3(0, 0.7549, 0.5698) * size.x
                           : size.y >= size.z                   ? glm::dvec3(0.5698, 0, 0.7549) * size.y
                                                                : glm::dvec3(0.7549, 0.5698, 0) * size.z;
  return direction + angle * aside;
}

/// The scene in Embree: watertight, two-sided, with its cutouts. Safe on any thread; the scene must outlive
/// it.
class Tracer {
 public:
  explicit Tracer(const Scene& scene);
  ~Tracer();

  enum class Among { all, casters };

  /// The nearest surface along each direction, which should be `off_the_grid`.
  Lanes<Hit> first_hits(glm::vec3 origin, const Lanes<glm::vec3>& directions, unsigned lanes,
                        Among among) const;

  /// Those of `lanes` in which a caster lies between the receiver and the light, clear of both.
  unsigned blocked(const Lanes<RayStart>& receivers, glm::vec3 light, unsigned lanes) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace omnishadow
