#include <cmath>
#include <limits>

#include <glm/geometric.hpp>

#include "shadow/face_grid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shadow/face_grid_simd.cpp"
#include <hwy/foreach_target.h>

#include "shadow/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace omnishadow::HWY_NAMESPACE {
namespace {

using Block = FaceGrid::Block;
constexpr float endless = std::numeric_limits<float>::infinity();

/// Some cells of a block, one in each lane.
struct Cells {
  int block;
  int first;
  Lanes column;
  Lanes row;
  LaneMask in_area;
};

/// Visits the blocks that an area touches, until `visit` returns true. Returns whether it did. In a wide
/// area, `trim` may move in the first and last column of the blocks that start at a row.
template <class Trim, class Visit>
HWY_INLINE bool any_cells(const FaceGrid& grid, Area area, Trim trim, Visit visit) {
  static constexpr Block::Cells columns{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
  static constexpr Block::Cells rows{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
  constexpr int side = FaceGrid::block_side;
  const auto cell_of = [&](int index) {
    const auto last = static_cast<float>(grid.size[index % 2] - 1);
    return static_cast<unsigned>(
        static_cast<int>(std::min(std::max(area[index] * (1.F / FaceGrid::cell_side), 0.F), last)));
  };
  const std::array span{cell_of(0), cell_of(1), cell_of(2), cell_of(3)};
  const auto within = [&](Lanes place, int axis) {
    return And(place >= all(static_cast<int>(span[axis])), place <= all(static_cast<int>(span[axis + 2])));
  };
  for (int y = span[1] / side; y <= static_cast<int>(span[3] / side); ++y) {
    glm::vec2 ends(span[0], span[2]);
    if (span[2] - span[0] > 3 * side) trim(static_cast<float>(side * y), ends);
    if (ends.x > ends.y) continue;
    for (int x = static_cast<int>(ends.x) / side; x <= static_cast<int>(ends.y) / side; ++x) {
      for (int first = 0; first < FaceGrid::block_cells; first += lanes) {
        const Lanes column = load(&columns[first]) + all(side * x);
        const Lanes row = load(&rows[first]) + all(side * y);
        if (visit(Cells{y * grid.blocks_across + x, first, column, row,
                        And(within(column, 0), within(row, 1))}))
          return true;
      }
    }
  }
  return false;
}

template <class Visit>
HWY_INLINE bool any_cells(const FaceGrid& grid, Area area, Visit visit) {
  return any_cells(grid, area, [](float, glm::vec2&) {}, visit);
}

/// A function of directions in face space that is linear over the grid.
class Ramp {
 public:
  HWY_INLINE Ramp(const FacePlan& face, glm::dvec3 weights) {
    const double step = FaceGrid::cell_side / static_cast<double>(face.density);
    line_ = {weights.x * step, weights.y * step,
             glm::dot(weights, glm::dvec3(glm::dvec2(face.corner) + step / 2, 1))};
    spread_ = 0.505F * (std::abs(line_.x) + std::abs(line_.y));  // The excess covers vertex snapping.
  }

  HWY_INLINE Lanes most(const Cells& cells) const { return at(cells, spread_); }
  HWY_INLINE Lanes least(const Cells& cells) const { return at(cells, -spread_); }

  /// Moves `ends` in past the columns that are negative all through the blocks that start at `row`.
  HWY_INLINE void trim(float row, glm::vec2& ends) const {
    const float highest =
        line_.y * row + std::max(line_.y * (FaceGrid::block_side - 1), 0.F) + line_.z + spread_;
    const float crossing = -highest / line_.x;
    if (line_.x > 0) ends.x = std::max(ends.x, crossing - 0.01F);
    if (line_.x < 0) ends.y = std::min(ends.y, crossing + 0.01F);
  }

 private:
  HWY_INLINE Lanes at(const Cells& cells, float more) const {
    return all(line_.x) * cells.column + all(line_.y) * cells.row + all(line_.z + more);
  }

  glm::vec3 line_;
  float spread_;
};

}  // namespace

void fill_grid(FaceGrid& grid, float range, const FaceReceivers* receivers) {
  const Bounds nothing;
  for (Block& block : grid.blocks) {
    for (int first = 0; first < FaceGrid::block_cells; first += lanes) {
      store(all(receivers != nullptr ? -endless : range), &block.limit[first]);
      store(all(endless), &block.cast[first]);
      store(all(nothing.low), block.low, first);
      store(all(nothing.high), block.high, first);
    }
  }
  if (receivers == nullptr) return;
  for (const FaceReceiver& receiver : receivers->items) {
    if (receiver.away) continue;
    any_cells(grid, area_read_by(receiver, grid.face, grid.footprint), [&](const Cells& cells) {
      Block& block = grid.blocks[cells.block];
      const Lanes leave = IfThenZeroElse(cells.in_area, all(endless));
      const Points elsewhere{leave, leave, leave};
      const Points high = most_of(load(block.high, cells.first), all(receiver.box.high) - elsewhere);
      store(least_of(load(block.low, cells.first), all(receiver.box.low) + elsewhere), block.low,
            cells.first);
      store(high, block.high, cells.first);
      store(Min(high.z, all(range)), &block.limit[cells.first]);
      return false;
    });
  }
}

bool admits(const FaceGrid& grid, Area area, float depth) {
  return any_cells(grid, area, [&](const Cells& cells) {
    return bits_of(And(cells.in_area, all(depth) < load(&grid.blocks[cells.block].limit[cells.first]))) != 0;
  });
}

float cast(FaceGrid& grid, const TriangleWeights& weights, Area area, float depth, bool occludes,
           bool noted) {
  // For a direction (s, t, 1), the sum of the weights is the triangle's inverse depth.
  const std::array edges{Ramp(grid.face, weights.corners[0]), Ramp(grid.face, weights.corners[1]),
                         Ramp(grid.face, weights.corners[2])};
  const Ramp inverse_depth(grid.face, weights.sum());
  const glm::vec3 plane(weights.sum());
  const float behind = least_shadowed_sum(grid.face.density);

  Lanes nearest_inverse = all(0);
  const auto trim = [&](float row, glm::vec2& ends) {
    for (const Ramp& edge : edges) edge.trim(row, ends);
  };
  any_cells(grid, area, trim, [&](const Cells& cells) {
    Block& block = grid.blocks[cells.block];
    const Lanes limit = load(&block.limit[cells.first]);
    LaneMask matters =
        And(And(cells.in_area, all(depth) < limit),
            Min(Min(edges[0].most(cells), edges[1].most(cells)), edges[2].most(cells)) >= all(0));
    if (hn::AllFalse(Reals(), matters)) return false;
    const Lanes most = inverse_depth.most(cells);
    matters = And(matters, most * limit > all(1));
    if (grid.has_receivers) {
      const auto farthest = [&](int axis) {
        return all(plane[axis]) * load(&(plane[axis] > 0 ? block.high : block.low)[axis][cells.first]);
      };
      matters = And(matters, farthest(0) + farthest(1) + farthest(2) > all(behind));
    }
    if (noted) {
      const Lanes before = load(&block.cast[cells.first]);
      store(IfThenElse(matters, Min(before, all(depth)), before), &block.cast[cells.first]);
    }
    nearest_inverse = Max(nearest_inverse, IfThenElseZero(matters, most));
    if (occludes) {
      const Lanes least = inverse_depth.least(cells);
      const Lanes inside =
          Min(Min(edges[0].least(cells), edges[1].least(cells)), Min(edges[2].least(cells), least));
      store(IfThenElse(And(matters, inside > all(0)), Min(limit, all(1) / least), limit),
            &block.limit[cells.first]);
    }
    return false;
  });
  const float inverse = most_of(nearest_inverse);
  return inverse > 0 ? std::max(depth, 1 / inverse) : endless;
}

bool shades(const FaceGrid& grid, const FaceReceiver& receiver) {
  return any_cells(grid, area_read_by(receiver, grid.face, grid.footprint), [&](const Cells& cells) {
    return bits_of(And(cells.in_area,
                       load(&grid.blocks[cells.block].cast[cells.first]) < all(receiver.box.high.z))) != 0;
  });
}

}  // namespace omnishadow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace omnishadow {

HWY_EXPORT(fill_grid);
HWY_EXPORT(admits);
HWY_EXPORT(cast);
HWY_EXPORT(shades);

void FaceGrid::reset(const FacePlan& plan, float range, const FaceReceivers* receivers, int reach) {
  face = plan;
  footprint = static_cast<float>(reach);
  has_receivers = receivers != nullptr;
  size = (plan.tile.size + cell_side - 1) / cell_side;
  const glm::ivec2 in_blocks = (size + block_side - 1) / block_side;
  blocks_across = in_blocks.x;
  blocks.resize(static_cast<std::size_t>(in_blocks.x) * in_blocks.y);
  HWY_DYNAMIC_DISPATCH(fill_grid)(*this, range, receivers);
}

bool FaceGrid::admits(Area area, float depth) const {
  return HWY_DYNAMIC_DISPATCH(admits)(*this, area, depth);
}

float FaceGrid::cast(const TriangleWeights& weights, Area area, float depth, bool occludes, bool noted) {
  return HWY_DYNAMIC_DISPATCH(cast)(*this, weights, area, depth, occludes, noted);
}

bool FaceGrid::shades(const FaceReceiver& receiver) const {
  return HWY_DYNAMIC_DISPATCH(shades)(*this, receiver);
}

}  // namespace omnishadow
#endif
