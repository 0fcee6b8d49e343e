#pragma once

#include "shadow/face_grid.hpp"
#include "shadow/triangle_weights.hpp"

namespace omnishadow {

/// The shadows of a face's widest triangles, which are few enough to test each receiver against. A grid
/// cannot tell such a triangle from what lies on it or before it, unless it lies across an axis.
struct Umbrae {
  static constexpr int capacity = 512;
  using Column = std::array<float, capacity>;

  /// As FaceGrid::reset takes them.
  void reset(const FacePlan& plan, const glm::mat3& face_from_world, int reach);

  /// Whether a triangle, no nearer than `depth`, is worth a place. The fewer are left, the wider it must be.
  bool wants(const TriangleWeights& weights, float depth) const;
  void add(const TriangleWeights& weights, Area area);

  /// Whether one may fall where the receiver's lookup reads.
  bool touch(const FaceReceiver& receiver, glm::vec3 light) const;

  /// Along the world's axes: the three weights, widened by the lookup's reach, then their sum.
  alignas(64) std::array<std::array<Column, 3>, 4> planes{};
  alignas(64) std::array<Column, 4> areas{};
  FacePlan face;
  glm::mat3 space{};
  float footprint = 0;
  int count = 0;
};

}  // namespace omnishadow
