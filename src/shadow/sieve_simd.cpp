#include <bit>
#include <limits>
#include <span>

#include "shadow/sieve.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shadow/sieve_simd.cpp"
#include <hwy/foreach_target.h>

#include "shadow/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace omnishadow::HWY_NAMESPACE {
namespace {

constexpr float least_depth = 1e-20F;

/// A cluster's vertices.
struct Projected {
  alignas(64) Planes<cluster_vertices> local;   ///< In face space.
  alignas(64) Planes<cluster_vertices> mapped;  ///< Texels and depth.
};

HWY_INLINE void project(const Sieve& sieve, const std::uint32_t* vertices, int count, Projected& projected) {
  const FacePlan& face = sieve.grid.face;
  for (int first = 0; first < count; first += lanes) {
    const IntLanes indices = load(reinterpret_cast<const std::int32_t*>(vertices + first));
    const Points local = sieve.face_from_world * (gather(sieve.positions, indices) - all(sieve.light));
    const Lanes inverse = all(1) / Max(local.z, all(least_depth));
    store(local, projected.local, first);
    store({(local.x * inverse - all(face.corner.x)) * all(face.density),
           (local.y * inverse - all(face.corner.y)) * all(face.density), local.z},
          projected.mapped, first);
  }
}

/// Whether a triangle of twice this signed `area` may hold a texel centre from `column` and `row` to one past
/// each.
HWY_INLINE LaneMask holds_a_centre(const std::array<Points, 3>& corners, Lanes area, Lanes column,
                                   Lanes row) {
  const Lanes side = CopySignToAbs(all(1), area);
  const Lanes vast = all(std::numeric_limits<float>::max());
  std::array margins{vast, vast, vast, vast};
  HWY_UNROLL(3)
  for (int i = 0; i < 3; ++i) {
    const Points edge = (corners[(i + 1) % 3] - corners[i]) * side;
    const Lanes inside = edge.x * (row + all(0.5F) - corners[i].y) -
                         edge.y * (column + all(0.5F) - corners[i].x) +
                         all(snapping) * (Abs(edge.x) + Abs(edge.y));
    margins = {Min(margins[0], inside), Min(margins[1], inside - edge.y), Min(margins[2], inside + edge.x),
               Min(margins[3], inside + edge.x - edge.y)};
  }
  return Max(Max(margins[0], margins[1]), Max(margins[2], margins[3])) >= all(0);
}

/// For FaceGrid::cast_small.
HWY_INLINE IntLanes key_of(Lanes texel, int in_block, int between_blocks) {
  static_assert(FaceGrid::block_side == 1 << 2);
  const IntLanes cell = hn::ShiftRight<FaceGrid::cell_bits>(rounded(texel));
  return And(cell, all_ints(FaceGrid::block_side - 1)) * all_ints(in_block) +
         hn::ShiftRight<2>(cell) * all_ints(between_blocks * FaceGrid::block_cells);
}

/// The triangles of a cluster that pass, a bit for each, and what the grid needs to know of them.
struct Verdicts {
  template <class Number>
  using Column = std::array<Number, cluster_triangles>;

  alignas(64) std::array<Column<std::int32_t>, 4> keys;  ///< The first and last column's, then row's.
  alignas(64) std::array<Column<float>, 4> area;
  alignas(64) Column<float> depth;
  std::array<std::uint64_t, 2> small{};
  std::array<std::uint64_t, 2> covers{};  ///< Those of the small that may hold a texel centre.
  std::array<std::uint64_t, 2> large{};
};

HWY_INLINE void judge(const Sieve& sieve, const std::array<Points, 3>& on_map, Area backs_needed, int first,
                      int count, Verdicts& verdicts) {
  const Points low = least_of(least_of(on_map[0], on_map[1]), on_map[2]);
  const Points high = most_of(most_of(on_map[0], on_map[1]), on_map[2]);
  const LaneMask ahead = low.z > all(least_depth);
  const LaneMask small = And(ahead, Max(high.x - low.x, high.y - low.y) < all(FaceGrid::cell_side - 1));

  // The texels whose centres may lie in its box.
  const Lanes width = all(sieve.grid.face.tile.size.x);
  const Lanes height = all(sieve.grid.face.tile.size.y);
  const Lanes first_column = floor_within(low.x + all(0.5F - snapping), width);
  const Lanes first_row = floor_within(low.y + all(0.5F - snapping), height);
  const Lanes columns = floor_within(high.x + all(0.5F + snapping), width) - first_column;
  const Lanes rows = floor_within(high.y + all(0.5F + snapping), height) - first_row;
  const LaneMask on_tile = Min(columns, rows) > all(0);

  // Face space is left-handed, so a triangle that faces the light has a positive area.
  const Points side_1 = on_map[1] - on_map[0];
  const Points side_2 = on_map[2] - on_map[0];
  const Lanes twice_area = side_1.x * side_2.y - side_1.y * side_2.x;
  const LaneMask near_hole = And(And(high.x >= all(backs_needed.x), high.y >= all(backs_needed.y)),
                                 And(low.x <= all(backs_needed.z), low.y <= all(backs_needed.w)));
  const LaneMask covers = And(
      on_tile, Or(Max(columns, rows) > all(2), holds_a_centre(on_map, twice_area, first_column, first_row)));
  const LaneMask real = first_lanes(count - first);
  LaneMask large = AndNot(small, real);
  if (sieve.drops) large = And(large, Or(And(ahead, on_tile), AndNot(ahead, high.z > all(0))));

  const auto note = [&](std::array<std::uint64_t, 2>& bits, LaneMask mask) {
    bits[first / 64] |= std::uint64_t{bits_of(mask)} << first % 64;
  };
  note(verdicts.small, And(And(small, real), Or(twice_area >= all(0), near_hole)));
  note(verdicts.covers, covers);
  note(verdicts.large, large);
  const int across = sieve.grid.blocks_across;
  store(key_of(first_column, 1, 1), &verdicts.keys[0][first]);
  store(key_of(first_column + columns - all(1), 1, 1), &verdicts.keys[1][first]);
  store(key_of(first_row, FaceGrid::block_side, across), &verdicts.keys[2][first]);
  store(key_of(first_row + rows - all(1), FaceGrid::block_side, across), &verdicts.keys[3][first]);
  const Lanes vast = all(1e30F);
  store(IfThenElse(ahead, low.x, Neg(vast)), &verdicts.area[0][first]);
  store(IfThenElse(ahead, low.y, Neg(vast)), &verdicts.area[1][first]);
  store(IfThenElse(ahead, high.x, vast), &verdicts.area[2][first]);
  store(IfThenElse(ahead, high.y, vast), &verdicts.area[3][first]);
  store(Max(low.z, all(0)), &verdicts.depth[first]);
}

}  // namespace

void sift_cluster(const Sieve& sieve, const Level& level, const Cluster& cluster, Area backs_needed,
                  Sifted& sifted) {
  const std::uint32_t* vertices = &level.vertices[cluster.first_vertex];
  const std::uint8_t* corners = &level.corners[cluster.first_corner];
  Projected projected;
  project(sieve, vertices, cluster.vertex_count, projected);
  // A coarse level's vertices lie far apart in memory, and the next cluster is likely to be wanted too.
  const auto rest = std::span(level.vertices).subspan(cluster.first_vertex + cluster.vertex_count);
  for (const std::uint32_t vertex : rest.first(std::min(rest.size(), cluster_vertices)))
    __builtin_prefetch(&sieve.positions[vertex]);

  Verdicts verdicts;
  for (int first = 0; first < cluster.triangle_count; first += lanes) {
    const hn::Rebind<std::uint8_t, Reals> bytes;
    std::array numbers{hn::Zero(bytes), hn::Zero(bytes), hn::Zero(bytes)};
    hn::LoadInterleaved3(bytes, corners + 3 * first, numbers[0], numbers[1], numbers[2]);
    const auto corner = [&](int index) {
      const IntLanes at = hn::PromoteTo(Ints(), numbers[index]);
      const auto plane = [&](int axis) {
        return hn::GatherIndex(Reals(), projected.mapped[axis].data(), at);
      };
      return Points{plane(0), plane(1), plane(2)};
    };
    judge(sieve, {corner(0), corner(1), corner(2)}, backs_needed, first, cluster.triangle_count, verdicts);
  }

  const auto vertices_of = [&](int index) {
    return glm::uvec3(vertices[corners[3 * index]], vertices[corners[3 * index + 1]],
                      vertices[corners[3 * index + 2]]);
  };
  int small_count = 0;
  int large_count = 0;
  float nearest = std::numeric_limits<float>::infinity();
  for (int word = 0; word < 2; ++word) {
    const std::uint64_t tested = sieve.tests ? verdicts.small[word] & verdicts.covers[word] : 0;
    for (std::uint64_t bits = sieve.drops ? tested : verdicts.small[word]; bits != 0; bits &= bits - 1) {
      const int bit = std::countr_zero(bits);
      const int index = 64 * word + bit;
      const auto& keys = verdicts.keys;
      const float depth = verdicts.depth[index];
      const bool matters =
          (tested >> bit & 1U) != 0 &&
          sieve.grid.cast_small({keys[0][index], keys[1][index]}, {keys[2][index], keys[3][index]}, depth);
      if (!matters && sieve.drops) continue;
      sifted.small[small_count++] = vertices_of(index);
      nearest = std::min(nearest, depth);
    }
    for (std::uint64_t bits = verdicts.large[word]; bits != 0; bits &= bits - 1) {
      const int index = 64 * word + std::countr_zero(bits);
      const auto corner = [&](int which) {
        const int at = corners[3 * index + which];
        return glm::vec3(projected.local[0][at], projected.local[1][at], projected.local[2][at]);
      };
      const auto& area = verdicts.area;
      sifted.large[large_count++] = {vertices_of(index),
                                     {corner(0), corner(1), corner(2)},
                                     {area[0][index], area[1][index], area[2][index], area[3][index]},
                                     verdicts.depth[index]};
    }
  }
  sifted.small_count = small_count;
  sifted.large_count = large_count;
  sifted.nearest = nearest;
}

}  // namespace omnishadow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace omnishadow {

HWY_EXPORT(sift_cluster);

void sift_cluster(const Sieve& sieve, const Level& level, const Cluster& cluster, Area backs_needed,
                  Sifted& sifted) {
  HWY_DYNAMIC_DISPATCH(sift_cluster)(sieve, level, cluster, backs_needed, sifted);
}

}  // namespace omnishadow
#endif
