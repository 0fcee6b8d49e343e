#pragma once

#include "scene/scene.hpp"
#include "shadow/cells.hpp"

namespace omnishadow {

/// A cell of the G-buffer, as shaders/camera/gbuffer.glsl packs it.
struct CellTexels {
  const glm::uvec2* first;
  int row_length;
  glm::ivec2 corner;  ///< In the picture.
  float least_depth;
};

/// What some of a cell's pixels show.
struct PixelSpan {
  Bounds box;  ///< Relative to the camera.
  float nearest = 0;
  float farthest = 0;
  bool whole = false;  ///< They are all of the cell's.
};

/// Over the pixels whose depth lies in (`beyond`, `within`]. `rays` is `ray_from_pixel`.
PixelSpan span_of_cell(const CellTexels& cell, const glm::mat3& rays, float beyond, float within);

}  // namespace omnishadow
