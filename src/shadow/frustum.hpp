#pragma once

#include <array>

#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>

#include "scene/scene.hpp"

namespace omnishadow {

/// The four sides of a perspective view, which meet at `apex`.
class Frustum {
 public:
  /// `clip_from_apex` projects points that are relative to the apex.
  Frustum(glm::vec3 apex, const glm::mat4& clip_from_apex) : apex_(apex) {
    const auto row = [&](int i) {
      return glm::vec3(clip_from_apex[0][i], clip_from_apex[1][i], clip_from_apex[2][i]);
    };
    inward_ = {row(3) + row(0), row(3) - row(0), row(3) + row(1), row(3) - row(1)};
  }

  /// False only if no point of the box is inside.
  bool touches(const Bounds& box) const {
    const glm::vec3 low = box.low - apex_;
    const glm::vec3 high = box.high - apex_;
    for (const glm::vec3& normal : inward_) {
      const glm::vec3 most = glm::max(normal * low, normal * high);
      if (most.x + most.y + most.z < 0) return false;
    }
    return true;
  }

 private:
  glm::vec3 apex_;
  std::array<glm::vec3, 4> inward_{};
};

}  // namespace omnishadow
