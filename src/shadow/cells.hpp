#pragma once

#include <span>

#include "shadow/plan.hpp"

namespace omnishadow {

/// The side, in pixels, of the cells into which the picture is cut.
constexpr int cell_pixels = 16;

/// How many columns and rows of cells cover a picture.
inline glm::ivec2 cell_grid(glm::ivec2 picture) { return (picture + cell_pixels - 1) / cell_pixels; }

/// A few rectangles, in pixels, that cover exactly the cells from `least` to `most`.
std::vector<Rect> merge_cells(std::span<const Shade> cells, glm::ivec2 picture, Shade least, Shade most);

/// Marks short runs of lit cells between shadowed ones as shadowed too, since breaking a row up costs more
/// than their lookups.
void close_gaps(std::span<Shade> cells, int columns);

/// The smallest rectangle round them all.
Rect enclose(std::span<const Rect> rects);

}  // namespace omnishadow
