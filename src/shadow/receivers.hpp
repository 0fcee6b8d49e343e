#pragma once

#include <vector>

#include "scene/scene.hpp"
#include "shadow/cells.hpp"

namespace omnishadow {

/// The camera's depth at each pixel, 0 for the background, padded with background to whole cells.
struct DepthImage {
  explicit DepthImage(glm::ivec2 size)
      : cells(cell_grid(size)), depths(static_cast<std::size_t>(row_length()) * cells.y * cell_pixels) {}

  int row_length() const { return cells.x * cell_pixels; }

  glm::ivec2 cells;
  std::vector<float> depths;
};

/// What the camera sees in one cell or, where the cell spans a step in depth, on one side of the step.
struct Receiver {
  Bounds box;
  int cell = 0;        ///< Counted row by row.
  float pixel = 0;     ///< The width of its nearest pixel, in world units.
  glm::vec3 normal{};  ///< If all of its cell lies in a plane across one axis, that axis, towards the camera;
                       ///< else zero.
};

/// Boxes that hold every point that the camera sees, cell by cell and row by row.
void find_receivers(const Camera& camera, const DepthImage& image, std::vector<Receiver>& receivers);

}  // namespace omnishadow
