#pragma once

#include <span>

#include "shadow/plan.hpp"

// Triangles that cover chosen parts of a picture, each pixel once, for screen.vert.
namespace omnishadow {

struct Cover {
  /// A run of corners, three to a triangle, and the scissor that goes with it.
  struct Batch {
    Rect scissor;
    int first = 0;
    int count = 0;
  };

  Rect viewport;
  std::vector<glm::vec4> corners;  ///< In the viewport's clip space, then as shares of the picture's size.
  std::vector<Batch> batches;
};

struct Screen {
  glm::ivec2 size;  ///< Of the picture.
  /// On llvmpipe, the side of its largest viewport; else 0. It shades the pixels along a rectangle's diagonal
  /// twice, so there a rectangle is cut from one long triangle, which a small viewport would split again.
  int room = 0;
};

Cover cover_rects(std::span<const Rect> rects, Screen screen);

/// Whether the pixels just right of and below the cells may be drawn too, and some of the cells' twice.
enum class Spill { no, yes };

/// Covers the cells from `least` to `most`.
Cover cover_cells(std::span<const Shade> cells, Shade least, Shade most, Screen screen,
                  Spill spill = Spill::no);

}  // namespace omnishadow
