#pragma once

#include "shadow/casters.hpp"
#include "shadow/face_grid.hpp"

namespace omnishadow {

/// How far a rasteriser may move a vertex, in texels: half a step of the coarsest grid that GL allows.
constexpr float snapping = 1.F / 32;

/// How the triangles of one face's clusters are sifted.
struct Sieve {
  const glm::vec3* positions;
  glm::vec3 light;
  glm::mat3 face_from_world;
  FaceGrid& grid;
  bool tests;  ///< Whether small triangles are tested against the grid, and noted on it.
  bool drops;  ///< Whether those that fail are left out.
};

/// A triangle that is large on the tile, or reaches behind the light.
struct LargeTriangle {
  glm::uvec3 vertices;
  std::array<glm::vec3, 3> corners;  ///< In face space.
  Area area;
  float depth;  ///< Its least, or 0.
};

/// What is left of a cluster.
struct Sifted {
  std::array<glm::uvec3, cluster_triangles> small;
  std::array<LargeTriangle, cluster_triangles> large;  ///< Not yet tested against the grid, or for facing.
  int small_count = 0;
  int large_count = 0;
  float nearest = 0;  ///< The least depth of the small ones.
};

/// Small triangles that face away from the light are left out, unless they touch `backs_needed`.
void sift_cluster(const Sieve& sieve, const Level& level, const Cluster& cluster, Area backs_needed,
                  Sifted& sifted);

}  // namespace omnishadow
