#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/geometric.hpp>

#include "scene/scene.hpp"

namespace omnishadow {

/// To the nearest point of the box; 0 inside it.
inline float distance_to(const Bounds& box, glm::vec3 point) {
  return glm::length(glm::clamp(point, box.low, box.high) - point);
}

inline float farthest_distance(const Bounds& box, glm::vec3 point) {
  return glm::length(glm::max(point - box.low, box.high - point));
}

/// Infinite if the triangle has no area.
inline float distance_to(const std::array<glm::vec3, 3>& triangle, glm::vec3 point) {
  const glm::dvec3 from(point);
  const std::array corners{glm::dvec3(triangle[0]) - from, glm::dvec3(triangle[1]) - from,
                           glm::dvec3(triangle[2]) - from};
  const glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  if (normal == glm::dvec3(0)) return std::numeric_limits<float>::infinity();
  // The nearest point is on an edge that the point lies outside, if there is one.
  double squared = std::numeric_limits<double>::infinity();
  for (int i = 0; i < 3; ++i) {
    const glm::dvec3 edge = corners[(i + 1) % 3] - corners[i];
    if (glm::dot(glm::cross(corners[i], edge), normal) >= 0) continue;
    const double along = std::clamp(-glm::dot(corners[i], edge) / glm::dot(edge, edge), 0.0, 1.0);
    const glm::dvec3 nearest = corners[i] + along * edge;
    squared = std::min(squared, glm::dot(nearest, nearest));
  }
  const double height = glm::dot(corners[0], normal);
  return static_cast<float>(
      std::sqrt(std::isinf(squared) ? height * height / glm::dot(normal, normal) : squared));
}

/// The same, but infinite too if the point lies on it to within rounding: from there it is seen edge-on, and
/// hides nothing.
inline float room_before(const std::array<glm::vec3, 3>& triangle, glm::vec3 point) {
  const float distance = distance_to(triangle, point);
  const glm::vec3 reach =
      glm::max(glm::max(glm::abs(triangle[0]), glm::abs(triangle[1])), glm::abs(triangle[2]));
  return distance > 2e-7F * glm::length(reach) ? distance : std::numeric_limits<float>::infinity();
}

inline std::array<glm::vec3, 3> corners_of(const Scene& scene, glm::uvec3 triangle) {
  return {scene.positions[triangle.x], scene.positions[triangle.y], scene.positions[triangle.z]};
}

}  // namespace omnishadow
