#include <limits>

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

PixelSpan span_of_cell(const CellTexels& cell, const glm::mat3& rays, float beyond, float within) {
  const Bounds nothing;
  Points low = all(nothing.low);
  Points high = all(nothing.high);
  Lanes nearest = low.z;
  Lanes farthest = high.z;
  LaneMask whole = hn::FirstN(Reals(), lanes);
  for (int x = 0; x < cell_pixels; x += lanes) {
    Points ray = rays * Points{counting_from(cell.corner.x + x + 0.5F), all(cell.corner.y + 0.5F), all(1)};
    for (int y = 0; y < cell_pixels; ++y, ray = ray + all(rays[1])) {
      const Lanes depth = unpack_depths(cell.first + y * cell.row_length + x, cell.least_depth);
      const LaneMask counts = And(depth > all(beyond), depth <= all(within));
      const auto widen = [&](Lanes value, Lanes& least, Lanes& most) {
        least = IfThenElse(counts, Min(least, value), least);
        most = IfThenElse(counts, Max(most, value), most);
      };
      widen(ray.x * depth, low.x, high.x);
      widen(ray.y * depth, low.y, high.y);
      widen(ray.z * depth, low.z, high.z);
      widen(depth, nearest, farthest);
      whole = And(whole, counts);
    }
  }
  return {{{least_of(low.x), least_of(low.y), least_of(low.z)},
           {most_of(high.x), most_of(high.y), most_of(high.z)}},
          least_of(nearest),
          most_of(farthest),
          hn::AllTrue(Reals(), whole)};
}

}  // namespace omnishadow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace omnishadow {

HWY_EXPORT(span_of_cell);

PixelSpan span_of_cell(const CellTexels& cell, const glm::mat3& rays, float beyond, float within) {
  return HWY_DYNAMIC_DISPATCH(span_of_cell)(cell, rays, beyond, within);
}

}  // namespace omnishadow
#endif
