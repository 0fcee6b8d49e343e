#include <algorithm>

#include "shadow/probe.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shadow/probe_simd.cpp"
#include <hwy/foreach_target.h>

#include "shadow/depth_levels.hpp"
#include "shadow/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace omnishadow::HWY_NAMESPACE {
namespace {

/// Whether every texel of the area is below `level`.
HWY_INLINE bool all_below(const DepthRows& map, const Rect& area, int level) {
  const hn::CappedTag<std::uint16_t, 16> words;
  constexpr int step = hn::MaxLanes(words);
  static constexpr std::array<std::uint16_t, 32> window{deepest, deepest, deepest, deepest, deepest, deepest,
                                                        deepest, deepest, deepest, deepest, deepest, deepest,
                                                        deepest, deepest, deepest, deepest};
  if (area.empty() || level <= 0) return false;
  const int last = (area.size.x - 1) / step * step;
  const auto in_last = hn::LoadU(words, &window[16 - (area.size.x - last)]);
  for (int y = 0; y < area.size.y; ++y) {
    const std::uint16_t* row = map.at(area.origin + glm::ivec2(0, y));
    auto most = hn::And(hn::LoadU(words, row + last), in_last);
    for (int x = 0; x < last; x += step) most = hn::Max(most, hn::LoadU(words, row + x));
    if (!hn::AllTrue(words, hn::SaturatedSub(most, hn::Set(words, level - 1)) == hn::Zero(words)))
      return false;
  }
  return true;
}

/// Compares cells with one face. Positions are in face space, where the near plane is at depth 1.
template <class Levels>
class Prober {
 public:
  HWY_INLINE explicit Prober(const Probe& probe) : probe_(probe) {}

  HWY_INLINE unsigned doubts_of(const CellProbe& cell) const {
    if (all_below(probe_.map, cell.texels,
                  hn::GetLane(dark_level(nearness_of(all(cell.nearest * per_near_))))))
      return maybe_shadowed;
    const glm::ivec2 corner =
        glm::ivec2(cell.index % probe_.columns, cell.index / probe_.columns) * cell_pixels;
    const glm::vec3 first_ray = rays_ * glm::vec3(glm::vec2(corner) + 0.5F, 1);
    const glm::vec2 shift = shift_ + cell.shift;
    const CellDepths& depths = probe_.depths[cell.index];
    // Most cells that have an edge show it in their first and last rows.
    unsigned doubts =
        doubts_in<2, cell_pixels - 1>(depths, first_ray, shift, 0) | (cell.near_cutout ? maybe_shadowed : 0U);
    for (int top = 1; top <= 2 && doubts != (maybe_lit | maybe_shadowed); ++top)
      doubts |= doubts_in<cell_pixels / 2 - 1, 2>(depths, first_ray, shift, top);
    return doubts;
  }

 private:
  /// Of the reference that a lookup at this depth compares.
  HWY_INLINE Lanes nearness_of(Lanes depth) const {
    return all(1) / Max(depth * all(bias_.x) - all(bias_.y), all(1));
  }

  /// A texel below this shadows it, even if `plane=on` takes its depth from 4.3 texels nearer to the light.
  HWY_INLINE IntLanes dark_level(Lanes nearness) const {
    return Min(levels_(nearness * all(1 + 5 / face_.density)), all_ints(deepest)) - all_ints(1);
  }

  /// Of so many `rows`, `step` apart. In two loops, since one would be too long a chain to overlap its turns.
  template <int rows, int step>
  HWY_INLINE unsigned doubts_in(const CellDepths& depths, glm::vec3 first_ray, glm::vec2 shift,
                                int top) const {
    constexpr int pixels = rows * cell_pixels;
    alignas(64) std::array<std::int32_t, pixels>
        places;  // In bytes: the first of the four texels round each.
    alignas(64) std::array<std::int32_t, pixels> lit_from;
    alignas(64) std::array<std::int32_t, pixels> dark_below;
    for (int x = 0; x < cell_pixels; x += lanes) {
      Points ray = all(rays_[0]) * counting_from(x) + all(first_ray + rays_[1] * static_cast<float>(top));
      for (int row = 0; row < rows; ++row, ray = ray + all(rays_[1] * static_cast<float>(step))) {
        const Lanes depth = load(&depths.rows[top + step * row][x]);
        const Points point = ray * depth + all(camera_);
        const auto counts =
            hn::RebindMask(Ints(), And(And(depth > all(0), dot(point, point) <= all(range_ * range_)),
                                       Max(Abs(point.x), Abs(point.y)) <= point.z * all(1.0001F)));
        const Lanes scale = all(face_.density) / point.z;
        const auto texel = [&](Lanes place, int axis) HWY_ATTR {
          return Min(Max(rounded(place * scale + all(shift[axis])), all_ints(0)),
                     all_ints(face_.tile.size[axis] - 2));
        };
        const IntLanes place = texel(point.y, 1) * all_ints(probe_.map.stride) + texel(point.x, 0);
        const Lanes nearness = nearness_of(point.z);
        const int at = row * cell_pixels + x;
        store(IfThenElseZero(counts, place + place), &places[at]);
        store(IfThenElseZero(counts, Min(levels_(nearness), all_ints(deepest))), &lit_from[at]);
        store(IfThenElse(counts, dark_level(nearness), all_ints(deepest + 1)), &dark_below[at]);
      }
    }
    IntLanes shortfall = all_ints(0);
    IntLanes excess = all_ints(-1);
    for (int at = 0; at < pixels; at += lanes) {
      const auto pair = [&](const std::uint16_t* first) HWY_ATTR {
        const IntLanes both =
            hn::GatherOffset(Ints(), reinterpret_cast<const std::int32_t*>(first), load(&places[at]));
        return std::array{And(both, all_ints(deepest)), And(hn::ShiftRight<16>(both), all_ints(deepest))};
      };
      const auto [a, b] = pair(probe_.map.at({0, 0}));
      const auto [c, d] = pair(probe_.map.at({0, 1}));
      shortfall = Max(shortfall, load(&lit_from[at]) - Min(Min(a, b), Min(c, d)));
      excess = Max(excess, Max(Max(a, b), Max(c, d)) - load(&dark_below[at]));
    }
    return (hn::AllTrue(Ints(), shortfall == all_ints(0)) ? 0U : maybe_shadowed) |
           (hn::AllTrue(Ints(), excess == all_ints(-1)) ? 0U : maybe_lit);
  }

  const Probe& probe_;
  FacePlan face_ = probe_.canvas.face;
  glm::mat3 space_ = probe_.canvas.face_from_world;
  float per_near_ = std::abs(space_[0].z + space_[1].z + space_[2].z);
  glm::mat3 rays_ = space_ * probe_.rays;
  glm::vec3 camera_ = space_ * (probe_.camera - probe_.canvas.light);
  float range_ = probe_.range * per_near_;
  glm::vec2 shift_ = -face_.corner * face_.density - 1.F;
  glm::vec2 bias_{1 - probe_.bias.relative, probe_.bias.constant * per_near_};
  Levels levels_{0.5F};
};

template <class Levels>
HWY_INLINE void probe_each(const Probe& probe, std::span<const CellProbe> cells, std::span<Doubts> doubts) {
  const Prober<Levels> prober(probe);
  for (const CellProbe& cell : cells)
    doubts[cell.index].fetch_or(prober.doubts_of(cell), std::memory_order_relaxed);
}

}  // namespace

void probe_cells(const Probe& probe, std::span<const CellProbe> cells, std::span<Doubts> doubts) {
  if (probe.canvas.format == Depth::log16) return probe_each<LogLevels>(probe, cells, doubts);
  probe_each<PlainLevels>(probe, cells, doubts);
}

}  // namespace omnishadow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace omnishadow {

HWY_EXPORT(probe_cells);

void probe_cells(const Probe& probe, std::span<const CellProbe> cells, std::span<Doubts> doubts) {
  HWY_DYNAMIC_DISPATCH(probe_cells)(probe, cells, doubts);
}

}  // namespace omnishadow
#endif
