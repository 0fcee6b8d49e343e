#pragma once

#include <span>

#include "shadow/plan.hpp"

namespace omnishadow {

/// The side, in pixels, of the cells into which the picture is cut.
constexpr int cell_pixels = 16;

/// llvmpipe shades a square of this side far faster whole than in parts.
constexpr int bin_pixels = 64;

/// How many columns and rows of cells cover a picture.
inline glm::ivec2 cell_grid(glm::ivec2 picture) { return (picture + cell_pixels - 1) / cell_pixels; }

/// A few rectangles, in pixels, that cover exactly the cells from `least` to `most`.
std::vector<Rect> merge_cells(std::span<const Shade> cells, glm::ivec2 picture, Shade least, Shade most);

/// Marks more cells as shadowed, since a ragged outline costs more than their lookups. If the light reaches
/// much of the picture, it fills the bins that have many, leaves none with both lit and dark cells, and
/// returns true. With some shadowed cells found lit or dark, it marks no cell that it did not mark before.
bool simplify_cells(std::span<Shade> cells, glm::ivec2 grid);

/// How to draw a light: each of these in turn, over the last.
struct Cover {
  std::vector<Rect> plain;  ///< With no shadow.
  std::vector<Rect> dark;   ///< In full shadow.
  std::vector<Rect> lookup;
};

/// Keeps bins whole, for a light that is not blended. The lookup runs for the shadowed cells, and may for
/// those right of and below a shadowed or dark bin.
Cover cover_in_bins(std::span<const Shade> cells, glm::ivec2 picture);

/// The cells, with those right of and below one of this shade given it too.
std::vector<Shade> with_rim(std::span<const Shade> cells, int columns, Shade shade);

/// The smallest rectangle round them all.
Rect enclose(std::span<const Rect> rects);

}  // namespace omnishadow
