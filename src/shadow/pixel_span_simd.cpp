#include <algorithm>

#include "shadow/pixel_span.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shadow/pixel_span_simd.cpp"
#include <hwy/foreach_target.h>

#include "shadow/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace omnishadow::HWY_NAMESPACE {
namespace {

HWY_INLINE Lanes unpack_depths(const glm::uvec2* texels, float least_depth) {
  const hn::RebindToUnsigned<Reals> words;
  hn::Vec<decltype(words)> with_depth;
  hn::Vec<decltype(words)> with_normal;
  hn::LoadInterleaved2(words, &texels->x, with_depth, with_normal);
  const auto least = hn::BitCast(words, all(least_depth));
  const auto past_least =
      And(hn::ShiftLeft<5>(hn::ShiftRight<9>(with_depth)) - least, hn::Set(words, 0x0FFFFFFF));
  return hn::BitCast(Reals(), IfThenZeroElse(with_normal == hn::Zero(words), past_least + least));
}

}  // namespace

std::optional<glm::vec3> unpack_cell(const CellTexels& cell, CellDepths& depths) {
  auto& rows = depths.rows;
  for (int y = 0; y < cell_pixels; ++y) {
    for (int x = 0; x < cell_pixels; x += lanes)
      store(unpack_depths(cell.first + y * cell.row_length + x, cell.least_depth), &rows[y][x]);
  }
  constexpr int last = cell_pixels - 1;
  if (std::min({rows[0][0], rows[0][last], rows[last][0]}) == 0) return {};
  const float origin = 1 / rows[0][0];
  const glm::vec3 plane((1 / rows[0][last] - origin) / last, (1 / rows[last][0] - origin) / last, origin);
  Lanes worst = all(0);
  for (int x = 0; x < cell_pixels; x += lanes) {
    const Lanes top = counting_from(x) * all(plane.x) + all(plane.z);
    for (int y = 0; y < cell_pixels; ++y)
      worst = Max(worst, Abs(load(&rows[y][x]) * (top + all(y) * all(plane.y)) - all(1)));
  }
  return hn::AllTrue(Reals(), worst <= all(depth_noise)) ? std::optional(plane) : std::nullopt;
}

PixelSpan span_of_cell(const CellDepths& depths, const glm::mat3& rays, float beyond, float within) {
  const Bounds nothing;
  Points low = all(nothing.low);
  Points high = all(nothing.high);
  Lanes nearest = low.z;
  Lanes farthest = high.z;
  for (int x = 0; x < cell_pixels; x += lanes) {
    Points ray = all(rays[0]) * counting_from(x) + all(rays[2]);
    for (int y = 0; y < cell_pixels; ++y, ray = ray + all(rays[1])) {
      const Lanes depth = load(&depths.rows[y][x]);
      const LaneMask counts = And(depth > all(beyond), depth <= all(within));
      const auto widen = [&](Lanes value, Lanes& least, Lanes& most) {
        least = IfThenElse(counts, Min(least, value), least);
        most = IfThenElse(counts, Max(most, value), most);
      };
      widen(ray.x * depth, low.x, high.x);
      widen(ray.y * depth, low.y, high.y);
      widen(ray.z * depth, low.z, high.z);
      widen(depth, nearest, farthest);
    }
  }
  return {{{least_of(low.x), least_of(low.y), least_of(low.z)},
           {most_of(high.x), most_of(high.y), most_of(high.z)}},
          least_of(nearest),
          most_of(farthest)};
}

}  // namespace omnishadow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace omnishadow {

HWY_EXPORT(unpack_cell);
HWY_EXPORT(span_of_cell);

std::optional<glm::vec3> unpack_cell(const CellTexels& cell, CellDepths& depths) {
  return HWY_DYNAMIC_DISPATCH(unpack_cell)(cell, depths);
}

PixelSpan span_of_cell(const CellDepths& depths, const glm::mat3& rays, float beyond, float within) {
  return HWY_DYNAMIC_DISPATCH(span_of_cell)(depths, rays, beyond, within);
}

}  // namespace omnishadow
#endif
