#pragma once

#include <vector>

#include "scene/scene.hpp"

namespace omnishadow {

/// What decides whether a surface's back faces can be left out: its triangles face outwards, and it would be
/// closed if its holes were capped.
struct Shell {
  Bounds bounds;              ///< Empty if the back faces are always needed.
  std::vector<Bounds> holes;  ///< Round each rim, and each seam where the winding flips.
};

/// Triangles of one part that lie together: a connected surface, a chunk of a large one, or a few small ones.
struct Piece {
  std::vector<glm::uvec3> triangles;
  Shell shell;
  bool chunk = false;  ///< Its border meets other pieces, and must not move.
};

/// The part's triangles, less those with a repeated corner.
std::vector<Piece> split_into_pieces(const Scene& scene, const Part& part);

}  // namespace omnishadow
