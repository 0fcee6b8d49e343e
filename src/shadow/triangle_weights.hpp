#pragma once

#include <array>
#include <cmath>
#include <optional>

#include <glm/geometric.hpp>

namespace omnishadow {

/// A point is a sum of a triangle's corners, both taken from the light, with weights that are linear in it.
/// It lies in the triangle's shadow where all three are positive and add up to more than 1. This holds for
/// corners behind the light too.
struct TriangleWeights {
  std::array<glm::dvec3, 3> corners;

  glm::dvec3 sum() const { return corners[0] + corners[1] + corners[2]; }
};

/// Nothing if the light sees the triangle edge-on.
inline std::optional<TriangleWeights> weights_of(const std::array<glm::vec3, 3>& corners) {
  const std::array<glm::dvec3, 3> exact{corners[0], corners[1], corners[2]};
  const glm::dvec3 first = glm::cross(exact[1], exact[2]);
  const double scale = 1 / glm::dot(exact[0], first);
  if (!std::isfinite(scale)) return {};
  return TriangleWeights{
      {first * scale, glm::cross(exact[2], exact[0]) * scale, glm::cross(exact[0], exact[1]) * scale}};
}

/// The sum that a point must pass to be shadowed on a face of this density: a wall or floor does not shadow
/// what lies on it.
inline float least_shadowed_sum(float density) { return 1 + 0.2F / density; }

}  // namespace omnishadow
