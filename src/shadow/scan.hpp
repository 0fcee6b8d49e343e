#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "shadow/plan.hpp"

// Scan conversion of depth alone, a row of a triangle at a time.
namespace omnishadow {

/// What glPolygonOffset takes.
struct DepthBias {
  float slope = 0;
  float units = 0;
};

/// One face of one light, as a target of 16-bit depth.
struct Canvas {
  glm::vec3 light;
  glm::mat3 face_from_world;  ///< Scaled so that the near plane is at depth 1.
  FacePlan face;
  Depth format;  ///< `d16` or `log16`.
  DepthBias bias;
};

/// Triangles that are ready to be scanned. Columns and rows count from the tile's origin.
struct alignas(64) ScanBatch {
  static constexpr int size = 16;
  using Column = std::array<float, size>;

  /// An edge crosses a row at column `start + slant * row`.
  struct Edge {
    Column start;
    Column slant;
    Column inside;  ///< Infinity with the sign of the triangle's side.
  };

  std::array<Edge, 3> edges;
  std::array<Column, 3> nearness;  ///< Near over depth: for each column, for each row, and at the origin.
  Column first_column;
  Column end_column;
  std::array<std::int32_t, size> first_row;
  std::array<std::int32_t, size> end_row;
};

/// Texels of 16-bit depth, row by row.
struct DepthRows {
  std::uint16_t* at(glm::ivec2 texel) const { return texels + texel.y * stride + texel.x; }

  std::uint16_t* texels;
  int stride;  ///< In texels.
};

/// Scanning may write this many texels past the end of a row.
constexpr int row_padding = 48;

/// Fills as much of `batch` as there are triangles.
void set_up_batch(const Canvas& canvas, const glm::vec3* positions, std::span<const glm::uvec3> triangles,
                  ScanBatch& batch);

/// Replaces the texels of one band of a tile with the depths of the triangles that have these numbers. What
/// is nearer than the near plane is drawn on it.
void scan_band(const Canvas& canvas, const ScanBatch* batches, std::span<const std::uint32_t> numbers,
               const Rect& band, DepthRows tile);

}  // namespace omnishadow
