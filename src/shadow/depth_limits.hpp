#pragma once

#include <algorithm>
#include <vector>

#include "shadow/fitting.hpp"

namespace omnishadow {

/// A coarse grid over a face's tile: in each cell, the depth past which a caster changes nothing that is
/// seen. Points are (x, y, depth), with x and y in texels from the tile's origin.
class DepthLimits {
 public:
  /// One limit everywhere.
  void reset(glm::ivec2 tile_size, float limit);
  /// Lowers each cell to its farthest receiver, where a lookup reads up to `footprint` texels aside.
  void keep_receivers(const FacePlan& face, const FaceReceivers& receivers, int footprint);
  /// Lowers the cells that an opaque triangle covers, with `margin` texels to spare.
  void occlude(const std::array<glm::vec3, 3>& triangle, float margin);

  /// Whether something at `depth` within the rectangle may matter.
  bool admits(glm::vec2 low, glm::vec2 high, float depth) const {
    const glm::ivec2 first = cell_of(low);
    const glm::ivec2 last = cell_of(high);
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        if (depth < limits_[y * cells_.x + x]) return true;
      }
    }
    return false;
  }

 private:
  static constexpr float cell_side = 16;

  glm::ivec2 cell_of(glm::vec2 texel) const {
    return glm::ivec2(glm::clamp(texel / cell_side, glm::vec2(0), glm::vec2(cells_ - 1)));
  }

  glm::ivec2 cells_{};
  std::vector<float> limits_;
};

}  // namespace omnishadow
