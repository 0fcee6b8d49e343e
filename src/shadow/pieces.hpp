#pragma once

#include <vector>

#include "scene/scene.hpp"

namespace omnishadow {

/// Triangles of one part that lie together: a connected surface, a chunk of a large one, or a few small ones.
struct Piece {
  std::vector<glm::uvec3> triangles;
  /// Round the closed surface that it belongs to, whose outside its triangles face; empty if it is open.
  Bounds solid;
  bool chunk = false;  ///< Its border meets other pieces, and must not move.
};

/// The part's triangles, less those with a repeated corner.
std::vector<Piece> split_into_pieces(const Scene& scene, const Part& part);

}  // namespace omnishadow
