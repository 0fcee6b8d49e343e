#pragma once

#include <algorithm>
#include <vector>

#include "shadow/fitting.hpp"
#include "shadow/triangle_weights.hpp"

namespace omnishadow {

/// A coarse grid over a face's tile, which knows where casters can still change what is seen, and where some
/// have.
struct FaceGrid {
  static constexpr int cell_bits = 4;
  static constexpr int cell_side = 1 << cell_bits;
  static constexpr int block_side = 4;
  static constexpr int block_cells = block_side * block_side;

  /// A square of cells, row by row, which are tested at once.
  struct alignas(64) Block {
    using Cells = std::array<float, block_cells>;

    Cells limit;  ///< The depth past which nothing matters.
    Cells cast;   ///< The least depth of the casters that were noted.
    /// Round the receivers that read the cell, in face space.
    std::array<Cells, 3> low;
    std::array<Cells, 3> high;
  };

  /// Anything within `range` matters or, given `receivers`, anything in front of one, whose lookup reads up
  /// to `reach` texels aside.
  void reset(const FacePlan& plan, float range, const FaceReceivers* receivers, int reach);

  /// Whether something at `depth` within the area may matter.
  bool admits(Area area, float depth) const;

  /// The same for a small triangle that is within one cell or four that meet; notes where it may cast a
  /// shadow. It takes the keys of its first and last column and row, which add up to a cell's: its block
  /// times `block_cells`, plus its place there.
  bool cast_small(glm::ivec2 columns, glm::ivec2 rows, float depth) {
    bool matters = false;
    for (const int key : {rows.x + columns.x, rows.x + columns.y, rows.y + columns.x, rows.y + columns.y}) {
      Block& block = blocks[static_cast<unsigned>(key) / block_cells];
      const unsigned cell = static_cast<unsigned>(key) % block_cells;
      block.cast[cell] = std::min(block.cast[cell], depth);
      matters |= depth < block.limit[cell];
    }
    return matters;
  }

  /// The same for any triangle, within the area and no nearer than `depth`. If it `occludes`, what lies
  /// behind the cells that it covers stops mattering. Only if it is `noted` does `shades` know of it. Returns
  /// the least depth at which it matters, or infinity.
  float cast(const TriangleWeights& weights, Area area, float depth, bool occludes, bool noted);

  /// Whether a caster was noted before the receiver, where the receiver's lookup reads.
  bool shades(const FaceReceiver& receiver) const;

  FacePlan face;
  float footprint = 0;
  bool has_receivers = false;
  glm::ivec2 size{};  ///< In cells.
  int blocks_across = 0;
  std::vector<Block> blocks;
};

}  // namespace omnishadow
