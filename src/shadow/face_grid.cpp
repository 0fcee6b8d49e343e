#include "shadow/face_grid.hpp"

#include <glm/geometric.hpp>

namespace omnishadow {
namespace {

/// A function that is linear over the grid: at the centre of cell (x, y) it is `dot(line, (x, y, 1))`.
using Line = glm::vec3;

/// How far it strays, within a cell, from its value at the centre. The excess covers vertex snapping.
float spread_of(Line line) { return 0.505F * (std::abs(line.x) + std::abs(line.y)); }

}  // namespace

void FaceGrid::reset(const FacePlan& face, float range, const FaceReceivers* receivers, int footprint) {
  face_ = face;
  footprint_ = static_cast<float>(footprint);
  size_ = (face.tile.size + cell_side - 1) / cell_side;
  const std::size_t count = static_cast<std::size_t>(size_.x) * size_.y;
  limits_.assign(count, range);
  cast_.assign(count, 0);
  receivers_.assign(receivers != nullptr ? count : 0, {});
  if (receivers == nullptr) return;
  for (const FaceReceiver& receiver : receivers->items) {
    const glm::ivec4 span = span_of(receiver);
    const Bounds box = receiver.box;
    for (int y = span.y; y <= span.w; ++y) {
      for (int x = span.x; x <= span.z; ++x) receivers_[y * size_.x + x].add(box);
    }
  }
  for (std::size_t index = 0; index < count; ++index)
    limits_[index] = std::min(range, receivers_[index].high.z);
}

float FaceGrid::cast(const std::array<glm::vec3, 3>& corners, glm::vec2 low, glm::vec2 high, float depth,
                     bool occludes) {
  // A direction (s, t, 1) is a sum of the corners with weights that are linear in it, and it meets the
  // triangle where all three are positive. They add up to the inverse depth. This holds for corners behind
  // the light too.
  float nearest = std::numeric_limits<float>::infinity();
  const std::array<glm::dvec3, 3> exact{corners[0], corners[1], corners[2]};
  const double scale = 1 / glm::dot(exact[0], glm::cross(exact[1], exact[2]));
  if (!std::isfinite(scale)) return nearest;  // Seen edge-on.
  const double step = cell_side / static_cast<double>(face_.density);
  const glm::dvec3 first_centre(glm::dvec2(face_.corner) + step / 2, 1);
  const auto over_grid = [&](glm::dvec3 weight) {
    return Line(weight.x * step, weight.y * step, glm::dot(weight, first_centre));
  };
  std::array<Line, 3> edges{};
  glm::dvec3 sum(0);
  for (int i = 0; i < 3; ++i) {
    const glm::dvec3 weight = glm::cross(exact[(i + 1) % 3], exact[(i + 2) % 3]) * scale;
    edges[i] = over_grid(weight);
    sum += weight;
  }
  const Line inverse_depth = over_grid(sum);
  const glm::vec3 plane(sum);  // Its product with a point is above 1 behind the triangle.
  const float behind = 1 + 0.2F / face_.density;
  const glm::vec3 spreads(spread_of(edges[0]), spread_of(edges[1]), spread_of(edges[2]));
  const glm::vec3 per_column(edges[0].x, edges[1].x, edges[2].x);
  const glm::vec3 columns_per = 1.F / per_column;

  const glm::ivec4 span = span_of(low, high);
  for (int y = span.y; y <= span.w; ++y) {
    const auto row = static_cast<float>(y);
    const glm::vec3 at_start(edges[0].y * row + edges[0].z, edges[1].y * row + edges[1].z,
                             edges[2].y * row + edges[2].z);
    auto first = static_cast<float>(span.x);
    auto last = static_cast<float>(span.z);
    for (int i = 0; i < 3; ++i) {
      const float most = at_start[i] + spreads[i];
      if (per_column[i] > 0) first = std::max(first, -most * columns_per[i]);
      if (per_column[i] < 0) last = std::min(last, -most * columns_per[i]);
      if (per_column[i] == 0 && most < 0) last = -1;
    }
    if (!(first <= last)) continue;
    for (int x = static_cast<int>(first + 0.999F); x <= static_cast<int>(last); ++x) {
      const int index = y * size_.x + x;
      const auto column = static_cast<float>(x);
      const float centre = inverse_depth.x * column + inverse_depth.y * row + inverse_depth.z;
      const float most = centre + spread_of(inverse_depth);
      if (depth >= limits_[index] || most * limits_[index] <= 1) continue;
      if (!receivers_.empty()) {
        // A wall or floor does not shadow what lies on it or before it.
        const glm::vec3 farthest = glm::max(plane * receivers_[index].low, plane * receivers_[index].high);
        if (farthest.x + farthest.y + farthest.z <= behind) continue;
      }
      cast_[index] = 1;
      nearest = std::min(nearest, std::max(depth, 1 / most));
      const glm::vec3 inside = at_start + per_column * column - spreads;
      const float least = centre - spread_of(inverse_depth);
      if (occludes && std::min(std::min(inside.x, inside.y), std::min(inside.z, least)) > 0) {
        limits_[index] = std::min(limits_[index], 1 / least);
      }
    }
  }
  return nearest;
}

bool FaceGrid::may_shadow(const FaceReceiver& receiver) const {
  const glm::ivec4 span = span_of(receiver);
  for (int y = span.y; y <= span.w; ++y) {
    for (int x = span.x; x <= span.z; ++x) {
      if (cast_[y * size_.x + x] != 0) return true;
    }
  }
  return false;
}

}  // namespace omnishadow
