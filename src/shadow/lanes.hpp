// What the *_simd.cpp files share. Each is compiled once for every instruction set, and this with it, hence
// the guard that toggles. Lanes are computed alike and never summed, so all sets give the same bits.

#if defined(OMNISHADOW_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef OMNISHADOW_LANES
#undef OMNISHADOW_LANES
#else
#define OMNISHADOW_LANES
#endif

#include <array>
#include <cstdint>

#include <hwy/highway.h>
#include <glm/mat3x3.hpp>

HWY_BEFORE_NAMESPACE();
namespace omnishadow::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Reals = hn::CappedTag<float, 16>;
using Ints = hn::Rebind<std::int32_t, Reals>;
using Lanes = hn::Vec<Reals>;
using IntLanes = hn::Vec<Ints>;
using LaneMask = hn::Mask<Reals>;

/// A divisor of 16.
constexpr int lanes = hn::MaxLanes(Reals());

HWY_INLINE Lanes all(float value) { return hn::Set(Reals(), value); }
HWY_INLINE IntLanes all_ints(int value) { return hn::Set(Ints(), value); }
HWY_INLINE Lanes load(const float* values) { return hn::LoadU(Reals(), values); }
HWY_INLINE IntLanes load(const std::int32_t* values) { return hn::LoadU(Ints(), values); }
HWY_INLINE void store(Lanes values, float* to) { hn::StoreU(values, Reals(), to); }
HWY_INLINE void store(IntLanes values, std::int32_t* to) { hn::StoreU(values, Ints(), to); }
HWY_INLINE float least_of(Lanes values) { return hn::GetLane(hn::MinOfLanes(Reals(), values)); }
HWY_INLINE float most_of(Lanes values) { return hn::GetLane(hn::MaxOfLanes(Reals(), values)); }

/// Highway's Iota and FirstN fill memory lane by lane, and the load that follows stalls.
HWY_INLINE IntLanes lane_numbers() {
  static constexpr std::array<std::int32_t, 16> numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(numbers.data());
}
HWY_INLINE Lanes counting_from(float first) { return hn::ConvertTo(Reals(), lane_numbers()) + all(first); }
HWY_INLINE LaneMask first_lanes(int count) {
  return hn::RebindMask(Reals(), lane_numbers() < all_ints(count));
}

/// Rounds down to a whole number from 0 to `most`.
HWY_INLINE Lanes floor_within(Lanes value, Lanes most) { return hn::Floor(Min(Max(value, all(0)), most)); }

/// The nearest whole number, up to four million either way. Past that, it only keeps the order of those that
/// are positive.
HWY_INLINE IntLanes rounded(Lanes value) {
  const Lanes units_last = all(0x1.8p23F);
  return hn::BitCast(Ints(), value + units_last) - hn::BitCast(Ints(), units_last);
}

/// A bit for each lane, the first lowest.
HWY_INLINE unsigned bits_of(LaneMask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Reals(), mask, bytes.data());
  return bytes[0] | bytes[1] << 8U;
}

/// A point or direction in each lane.
struct Points {
  Lanes x, y, z;
};

HWY_INLINE Points all(glm::vec3 point) { return {all(point.x), all(point.y), all(point.z)}; }
HWY_INLINE Points operator+(const Points& a, const Points& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Points operator-(const Points& a, const Points& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Points operator*(const Points& a, Lanes scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
HWY_INLINE Points operator*(const glm::mat3& matrix, const Points& a) {
  return all(matrix[0]) * a.x + all(matrix[1]) * a.y + all(matrix[2]) * a.z;
}
HWY_INLINE Lanes dot(const Points& a, const Points& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Points least_of(const Points& a, const Points& b) {
  return {Min(a.x, b.x), Min(a.y, b.y), Min(a.z, b.z)};
}
HWY_INLINE Points most_of(const Points& a, const Points& b) {
  return {Max(a.x, b.x), Max(a.y, b.y), Max(a.z, b.z)};
}

/// Points kept as three arrays.
template <std::size_t count>
using Planes = std::array<std::array<float, count>, 3>;

template <std::size_t count>
HWY_INLINE Points load(const Planes<count>& planes, int first) {
  return {load(&planes[0][first]), load(&planes[1][first]), load(&planes[2][first])};
}

template <std::size_t count>
HWY_INLINE void store(const Points& points, Planes<count>& planes, int first) {
  store(points.x, &planes[0][first]);
  store(points.y, &planes[1][first]);
  store(points.z, &planes[2][first]);
}

HWY_INLINE Points gather(const glm::vec3* points, IntLanes indices) {
  const IntLanes at = indices + indices + indices;
  return {hn::GatherIndex(Reals(), &points->x, at), hn::GatherIndex(Reals(), &points->y, at),
          hn::GatherIndex(Reals(), &points->z, at)};
}

}  // namespace omnishadow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
