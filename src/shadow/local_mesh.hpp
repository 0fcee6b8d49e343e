#pragma once

#include <span>
#include <vector>

#include "scene/scene.hpp"

namespace omnishadow {

/// Some of a scene's triangles with their vertices numbered from 0, since meshoptimizer's work grows with the
/// largest index.
struct LocalMesh {
  /// Sorted.
  LocalMesh(const Scene& scene, std::span<const glm::uvec3> triangles);

  double area() const;
  /// Puts the triangles along a space-filling curve. Its runs cull nearly as well as grown clusters, and take
  /// a fraction of the time.
  void sort();
  /// Drops the vertices that no triangle uses.
  void compact();

  std::vector<std::uint32_t> originals;  ///< For each vertex, its index in the scene.
  std::vector<glm::vec3> positions;
  std::vector<unsigned> indices;
};

}  // namespace omnishadow
