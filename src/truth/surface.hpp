#pragma once

#include <algorithm>
#include <cstdint>

#include <glm/geometric.hpp>

#include "scene/scene.hpp"

namespace omnishadow {

/// A generous bound on what rounding to floats does to a number of size 1.
constexpr double float_rounding = 0x1p-22;

inline double largest_component(glm::dvec3 vector) {
  return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

/// A triangle's plane, in doubles.
struct TrianglePlane {
  glm::dvec3 point{};
  glm::dvec3 normal{};  ///< Of unit length; zero for a degenerate triangle.
  /// How far rounding its corners may have moved it. Each axis counts as much as the normal points along it,
  /// so that a level ground is exact however wide it is.
  double slack = 0;

  double height_of(glm::dvec3 other) const { return glm::dot(normal, other - point); }
};

TrianglePlane plane_of(const Scene& scene, std::uint32_t triangle);

const Part& part_of(const Scene& scene, std::uint32_t triangle);

/// Whether the cutout removes the surface at these texture coordinates.
bool is_cut_away(const Cutout& cutout, glm::dvec2 uv);

}  // namespace omnishadow
