#pragma once

#include <functional>
#include <span>
#include <vector>

#include "shadow/pixel_span.hpp"

namespace omnishadow {

/// The points `centre + axes * v`, for each v whose components lie from -1 to 1.
struct Hull {
  glm::vec3 centre{};
  glm::mat3 axes{};
};

/// What the camera sees in one cell or, where the cell spans steps in depth, between two of them.
struct Receiver {
  Bounds box;
  glm::vec3 normal{};  ///< If all of its cell lies in a plane, that plane's, towards the camera; else zero.
  int cell = 0;        ///< Counted row by row.
  float pixel = 0;     ///< The width of its nearest pixel, in world units.
  float depth = 0;     ///< Its greatest, from the camera.
  float noise = 0;     ///< How far rounding may put a pixel outside its box and hull.
  Hull hull;           ///< As flat as it is.
};

/// Copies the G-buffer's `rows`, the first and their count, into rows of `row_length` texels.
using RowReader = std::function<void(glm::ivec2 rows, std::span<glm::uvec2> texels, int row_length)>;

/// What the camera sees, cell by cell and row by row.
struct Sight {
  std::vector<Receiver> receivers;  ///< Their boxes hold every point of it.
  std::vector<CellDepths> depths;
};

/// It calls `read` on this thread, while others work on what has come.
void find_receivers(const Camera& camera, float least_depth, const RowReader& read, Sight& sight);

}  // namespace omnishadow
