#pragma once

#include <span>

#include "shadow/plan.hpp"

namespace omnishadow {

/// The side, in pixels, of the cells into which the picture is cut.
constexpr int cell_pixels = 16;

/// How many columns and rows of cells cover a picture.
inline glm::ivec2 cell_grid(glm::ivec2 picture) { return (picture + cell_pixels - 1) / cell_pixels; }

/// The pixels of a rectangle of cells.
inline Rect pixels_of(const Rect& cells, glm::ivec2 picture) {
  const glm::ivec2 origin = cells.origin * cell_pixels;
  return {origin, glm::min(cells.size * cell_pixels, picture - origin)};
}

/// The smallest rectangle of pixels round the cells that a light reaches.
Rect reach_of(std::span<const Shade> cells, glm::ivec2 picture);

}  // namespace omnishadow
