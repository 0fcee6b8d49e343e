#pragma once

#include <algorithm>

#include "scene/scene.hpp"

namespace omnishadow {

/// A box in the space of a cube face: (s, t, depth). The faces look down the axes, so it is still a box.
inline Bounds box_in_face(const Bounds& box, glm::vec3 light, const glm::mat3& face_from_world) {
  const glm::vec3 a = face_from_world * (box.low - light);
  const glm::vec3 b = face_from_world * (box.high - light);
  return {glm::min(a, b), glm::max(a, b)};
}

/// Bounds on (s / depth, t / depth, depth) over the points of a face-space box whose slopes are at most
/// `half_extent`. Empty if there are none.
inline Bounds slopes_of(const Bounds& box, float half_extent) {
  const glm::vec2 low(box.low);
  const glm::vec2 high(box.high);
  const float aside = std::max(std::max(low.x, -high.x), std::max(low.y, -high.y));
  const float nearest = std::max(std::max(box.low.z, aside / half_extent), 1e-30F);
  if (nearest > box.high.z) return {};
  const float most = 1 / nearest;
  const float least = 1 / box.high.z;
  return {{glm::max(glm::min(low * most, low * least), -half_extent), nearest},
          {glm::min(glm::max(high * most, high * least), half_extent), box.high.z}};
}

}  // namespace omnishadow
