#pragma once

#include <optional>

#include "scene/scene.hpp"
#include "shadow/cells.hpp"

namespace omnishadow {

/// A cell of the G-buffer, as shaders/camera/gbuffer.glsl packs it.
struct CellTexels {
  const glm::uvec2* first;
  int row_length;
  float least_depth;
};

/// Row by row; 0 for the background.
struct alignas(64) CellDepths {
  std::array<std::array<float, cell_pixels>, cell_pixels> rows;
};

/// The share of its depth by which rounding may put a pixel off the plane of its neighbours.
constexpr float depth_noise = 1e-5F;

/// Fills `depths`. If they all lie in one plane, returns its inverse depth: for each column, for each row,
/// and at the first pixel.
std::optional<glm::vec3> unpack_cell(const CellTexels& cell, CellDepths& depths);

/// What some of a cell's pixels show.
struct PixelSpan {
  Bounds box;  ///< Relative to the camera.
  float nearest = 0;
  float farthest = 0;
};

/// Over the pixels whose depth lies in (`beyond`, `within`]. `rays` is `ray_from_pixel`, counting from the
/// centre of the cell's first pixel.
PixelSpan span_of_cell(const CellDepths& depths, const glm::mat3& rays, float beyond, float within);

}  // namespace omnishadow
