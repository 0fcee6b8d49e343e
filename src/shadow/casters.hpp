#pragma once

#include <vector>

#include "shadow/pieces.hpp"
#include "shadow/plan.hpp"

namespace omnishadow {

constexpr std::size_t cluster_vertices = 64;
constexpr std::size_t cluster_triangles = 96;
/// A level's arrays end with so many spare vertices and triangles, since they are read several at a time.
constexpr std::size_t level_padding = 15;

/// A patch of neighbouring triangles, as ranges in its level's arrays.
struct Cluster {
  Bounds bounds;
  std::uint32_t first_vertex = 0;
  std::uint32_t first_corner = 0;
  std::uint16_t vertex_count = 0;
  std::uint16_t triangle_count = 0;
};

/// A caster at one level of detail. Its vertices are some of the scene's own.
struct Level {
  float error = 0;  ///< How far it strays from the original, in world units.
  std::vector<Cluster> clusters;
  std::vector<std::uint32_t> vertices;  ///< Indices into the scene's positions.
  std::vector<std::uint8_t> corners;    ///< Three for each triangle, counted from its cluster's first vertex.
};

/// One piece of a part that casts shadows.
struct Caster {
  Bounds bounds;
  Shell shell;
  bool chunk = false;  ///< It is only some of its shell.
  int cutout_part = Draw::opaque;
  std::vector<Level> levels;  ///< The original, then ever coarser ones.
};

/// Depends on the geometry alone. Without `simplify`, each caster has one level.
std::vector<Caster> prepare_casters(const Scene& scene, bool simplify);

}  // namespace omnishadow
