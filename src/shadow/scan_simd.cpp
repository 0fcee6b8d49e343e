// Edges are planes through the light, so nothing needs clipping: Olano and Greer, "Triangle scan conversion
// using 2D homogeneous coordinates", 1997.

#include <algorithm>
#include <bit>
#include <limits>

#include "shadow/scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shadow/scan_simd.cpp"
#include <hwy/foreach_target.h>

#include "shadow/depth_levels.hpp"
#include "shadow/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace omnishadow::HWY_NAMESPACE {
namespace {

HWY_INLINE Points cross(const Points& a, const Points& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The same to the last bit or so, even if the two are nearly parallel, as a sliver's sides are.
HWY_INLINE Points precise_cross(const Points& a, const Points& b) {
  // The products of 12-bit halves are exact.
  const auto upper = [](Lanes value) { return And(value, hn::BitCast(Reals(), all_ints(~0xFFF))); };
  const Points high_a{upper(a.x), upper(a.y), upper(a.z)};
  const Points high_b{upper(b.x), upper(b.y), upper(b.z)};
  return cross(high_a, high_b) + (cross(a - high_a, high_b) + cross(a, b - high_b));
}

/// Rewrites a function of directions in face space as one of (column, row, 1), times the density.
HWY_INLINE Points over_tile(const FacePlan& face, const Points& weights) {
  return {weights.x, weights.y,
          dot(weights, all(glm::vec3(face.corner * face.density + 0.5F, face.density)))};
}

/// Two triangles that share an edge get the same line for it, bit for bit, so they leave no crack.
HWY_INLINE void set_up_edge(const FacePlan& face, const Points& from, const Points& to, Lanes side,
                            ScanBatch::Edge& edge, int lane) {
  Points normal = cross(from + to, to - from) * side;
  const Lanes least = Abs(normal.y) * all(1e-7F) + all(1e-30F);  // A level edge is tilted a little.
  normal.x = IfThenElse(Abs(normal.x) < least, CopySignToAbs(least, normal.y), normal.x);
  const Points line = over_tile(face, normal);
  const Lanes per = all(-1) / line.x;
  store(line.z * per + all(1), &edge.start[lane]);
  store(line.y * per, &edge.slant[lane]);
  store(CopySignToAbs(all(std::numeric_limits<float>::infinity()), line.x), &edge.inside[lane]);
}

/// The columns and rows whose centres a triangle may hold; none unless it is `drawn`.
HWY_INLINE void set_up_bounds(const FacePlan& face, const std::array<Points, 3>& corners, LaneMask drawn,
                              ScanBatch& batch, int lane) {
  const auto projected = [&](const Points& corner) {
    const Lanes scale = all(face.density) / corner.z;
    return Points{corner.x * scale, corner.y * scale, corner.z};
  };
  const std::array on_map{projected(corners[0]), projected(corners[1]), projected(corners[2])};
  const Points low = least_of(least_of(on_map[0], on_map[1]), on_map[2]);
  const Points high = most_of(most_of(on_map[0], on_map[1]), on_map[2]);
  const LaneMask ahead = low.z > all(1e-20F);
  constexpr float rounding = 1.F / 256;
  const glm::vec2 shift = 0.5F - face.corner * face.density;
  const auto first = [&](Lanes place, int axis) {
    return IfThenElseZero(ahead,
                          floor_within(place + all(shift[axis] - rounding), all(face.tile.size[axis])));
  };
  const auto end = [&](Lanes place, int axis) {
    const Lanes size = all(face.tile.size[axis]);
    return IfThenElse(ahead, floor_within(place + all(shift[axis] + rounding), size), size);
  };
  drawn = And(drawn, And(high.z > all(0), first(low.x, 0) < end(high.x, 0)));
  store(first(low.x, 0), &batch.first_column[lane]);
  store(end(high.x, 0), &batch.end_column[lane]);
  store(rounded(first(low.y, 1)), &batch.first_row[lane]);
  store(rounded(IfThenElseZero(drawn, end(high.y, 1))), &batch.end_row[lane]);
}

HWY_INLINE void lower(std::uint16_t* texels, IntLanes levels) {
  const hn::Rebind<std::uint16_t, Reals> words;
  hn::StoreU(Min(hn::LoadU(words, texels), hn::DemoteTo(words, levels)), words, texels);
}

/// And a little past the band's side, where a span's last store may reach.
HWY_INLINE void clear(const Rect& band, DepthRows tile) {
  const hn::CappedTag<std::uint16_t, 32> words;
  const int width = band.size.x + lanes;
  for (int row = 0; row < band.size.y; ++row) {
    std::uint16_t* texels = tile.at(band.origin + glm::ivec2(0, row));
    for (int column = 0; column < width; column += hn::MaxLanes(words))
      hn::StoreU(hn::Set(words, deepest), words, texels + column);
  }
}

template <class Levels>
HWY_INLINE void scan(const Levels& levels, const ScanBatch* batches, std::span<const std::uint32_t> numbers,
                     const Rect& band, DepthRows tile) {
  const int band_top = band.origin.y;
  const int band_end = band.origin.y + band.size.y;
  const Lanes width = all(tile.stride);
  std::uint16_t* texels = tile.at({0, band_top});
  // One triangle's span on each of its rows.
  alignas(64) std::array<std::int32_t, band_rows> places;
  alignas(64) std::array<std::int32_t, band_rows> counts;
  alignas(64) std::array<float, band_rows> starts;

  for (const std::uint32_t number : numbers) {
    const ScanBatch& batch = batches[number / ScanBatch::size];
    const std::uint32_t at = number % ScanBatch::size;
    const int top = std::max(batch.first_row[at], band_top);
    const int rows = std::min(batch.end_row[at], band_end) - top;
    const Lanes per_column = all(batch.nearness[0][at]);
    const Lanes least = Max(all(batch.first_column[at]), all(band.origin.x));
    const Lanes most = Min(all(batch.end_column[at]), all(band.origin.x + band.size.x));

    std::uint64_t filled = 0;
    for (int index = 0; index < rows; index += lanes) {
      const Lanes row = counting_from(top + index);
      Lanes first = least;
      Lanes end = most;
      HWY_UNROLL(3)
      for (const ScanBatch::Edge& edge : batch.edges) {
        const Lanes column = all(edge.start[at]) + all(edge.slant[at]) * row;
        first = Max(first, Min(column, all(edge.inside[at])));
        end = Min(end, Max(column, all(edge.inside[at])));
      }
      first = hn::Floor(first);
      end = hn::Floor(end);
      filled |= std::uint64_t{bits_of(first < end)} << index;
      store(rounded((row - all(band_top)) * width + first), &places[index]);
      store(rounded(end - first), &counts[index]);
      store(all(batch.nearness[2][at]) + all(batch.nearness[1][at]) * row + per_column * first,
            &starts[index]);
    }

    const Lanes ramp = counting_from(0) * per_column;
    for (filled &= ~std::uint64_t{0} >> (64 - rows); filled != 0; filled &= filled - 1) {
      const int index = std::countr_zero(filled);
      std::uint16_t* run = texels + places[index];
      const Lanes start = all(starts[index]);
      Lanes nearness = start + ramp;
      int count = counts[index];
      for (Lanes columns = counting_from(lanes); count > lanes; count -= lanes, columns += all(lanes)) {
        lower(run, levels(nearness));
        run += lanes;
        nearness = start + columns * per_column;
      }
      lower(run, IfThenElse(lane_numbers() < all_ints(count), levels(nearness), all_ints(deepest)));
    }
  }
}

}  // namespace

void set_up_batch(const Canvas& canvas, const glm::vec3* positions, std::span<const glm::uvec3> triangles,
                  ScanBatch& batch) {
  const int count = static_cast<int>(triangles.size());
  for (int lane = 0; lane < count; lane += lanes) {
    const IntLanes numbers = Min(lane_numbers() + all_ints(lane), all_ints(count - 1));
    const auto corner = [&](int index) {
      const auto* indices = reinterpret_cast<const std::int32_t*>(triangles.data()) + index;
      const Points world = gather(positions, hn::GatherIndex(Ints(), indices, numbers + numbers + numbers));
      return canvas.face_from_world * (world - all(canvas.light));
    };
    const std::array corners{corner(0), corner(1), corner(2)};
    const Points normal = precise_cross(corners[1] - corners[0], corners[2] - corners[0]);
    const Lanes volume = dot(normal, corners[0]);
    for (int index = 0; index < 3; ++index) {
      set_up_edge(canvas.face, corners[index], corners[(index + 1) % 3], CopySignToAbs(all(1), volume),
                  batch.edges[index], lane);
    }

    Points nearness = over_tile(canvas.face, normal) * (all(1 / canvas.face.density) / volume);
    nearness.z -= Max(Abs(nearness.x), Abs(nearness.y)) * all(canvas.bias.slope);
    store(nearness, batch.nearness, lane);
    const LaneMask has_area = Abs(nearness.x) + Abs(nearness.y) + Abs(nearness.z) < all(1e20F);
    set_up_bounds(canvas.face, corners, has_area, batch, lane);
  }
}

void scan_band(const Canvas& canvas, const ScanBatch* batches, std::span<const std::uint32_t> numbers,
               const Rect& band, DepthRows tile) {
  clear(band, tile);
  if (canvas.format == Depth::log16) return scan(LogLevels(canvas.bias.units), batches, numbers, band, tile);
  scan(PlainLevels(canvas.bias.units), batches, numbers, band, tile);
}

}  // namespace omnishadow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace omnishadow {

HWY_EXPORT(set_up_batch);
HWY_EXPORT(scan_band);

void set_up_batch(const Canvas& canvas, const glm::vec3* positions, std::span<const glm::uvec3> triangles,
                  ScanBatch& batch) {
  HWY_DYNAMIC_DISPATCH(set_up_batch)(canvas, positions, triangles, batch);
}

void scan_band(const Canvas& canvas, const ScanBatch* batches, std::span<const std::uint32_t> numbers,
               const Rect& band, DepthRows tile) {
  HWY_DYNAMIC_DISPATCH(scan_band)(canvas, batches, numbers, band, tile);
}

}  // namespace omnishadow
#endif
