#include "shadow/depth_limits.hpp"

#include <glm/geometric.hpp>

namespace omnishadow {

void DepthLimits::reset(glm::ivec2 tile_size, float limit) {
  cells_ = glm::ivec2(glm::ceil(glm::vec2(tile_size) / cell_side));
  limits_.assign(static_cast<std::size_t>(cells_.x) * cells_.y, limit);
}

void DepthLimits::keep_receivers(const FacePlan& face, const FaceReceivers& receivers, int footprint) {
  const float most = limits_.front();
  std::ranges::fill(limits_, 0.F);
  for (const Bounds& slopes : receivers.slopes) {
    const glm::ivec2 first = cell_of(face.texel_of(slopes.low) - static_cast<float>(footprint));
    const glm::ivec2 last = cell_of(face.texel_of(slopes.high) + static_cast<float>(footprint));
    const float depth = std::min(slopes.high.z, most);
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x)
        limits_[y * cells_.x + x] = std::max(limits_[y * cells_.x + x], depth);
    }
  }
}

void DepthLimits::occlude(const std::array<glm::vec3, 3>& triangle, float margin) {
  // The weight of each corner, and so the inverse depth, is linear in (x, y, 1).
  std::array<glm::vec3, 4> lines{};
  for (int i = 0; i < 3; ++i) {
    const auto on_map = [&](int corner) { return glm::dvec3(glm::dvec2(triangle[corner % 3]), 1); };
    const glm::dvec3 edge = glm::cross(on_map(i + 1), on_map(i + 2));
    lines[i] = edge / glm::dot(edge, on_map(i));
    lines[3] += lines[i] / triangle[i].z;
  }
  // Each line then gives its least value over a cell, from the cell's centre.
  for (glm::vec3& line : lines) line.z -= (std::abs(line.x) + std::abs(line.y)) * (cell_side / 2 + margin);

  const glm::ivec2 first = cell_of(glm::min(glm::min(triangle[0], triangle[1]), triangle[2]));
  const glm::ivec2 last = cell_of(glm::max(glm::max(triangle[0], triangle[1]), triangle[2]));
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const glm::vec3 centre((glm::vec2(x, y) + 0.5F) * cell_side, 1);
      const float inverse_depth = glm::dot(lines[3], centre);
      if (glm::dot(lines[0], centre) > 0 && glm::dot(lines[1], centre) > 0 &&
          glm::dot(lines[2], centre) > 0 && inverse_depth > 0) {
        limits_[y * cells_.x + x] = std::min(limits_[y * cells_.x + x], 1 / inverse_depth);
      }
    }
  }
}

}  // namespace omnishadow
