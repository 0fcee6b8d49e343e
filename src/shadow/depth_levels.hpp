// The 16-bit depth formats, from near over depth. Compiled once for each instruction set, like lanes.hpp.

#if defined(OMNISHADOW_DEPTH_LEVELS) == defined(HWY_TARGET_TOGGLE)
#ifdef OMNISHADOW_DEPTH_LEVELS
#undef OMNISHADOW_DEPTH_LEVELS
#else
#define OMNISHADOW_DEPTH_LEVELS
#endif

#include <algorithm>
#include <bit>

#include "shadow/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace omnishadow::HWY_NAMESPACE {

constexpr int deepest = 65535;

/// What shaders/depth/native.glsl encodes, plus some `units`, before it is held to 16 bits.
class PlainLevels {
 public:
  HWY_INLINE explicit PlainLevels(float units) : farthest_(deepest + units) {}

  HWY_INLINE IntLanes operator()(Lanes nearness) const {
    return rounded(Max(all(farthest_) - nearness * all(deepest), all(0)));
  }

 private:
  float farthest_;
};

/// The same for log16.glsl.
class LogLevels {
 public:
  HWY_INLINE explicit LogLevels(float units)
      : top_(std::bit_cast<int>(1.F) +
             static_cast<int>((std::clamp<float>(units, -deepest, deepest) + 0.5F) * (1 << dropped))) {}

  HWY_INLINE IntLanes operator()(Lanes nearness) const {
    return hn::ShiftRight<dropped>(all_ints(top_) - Max(hn::BitCast(Ints(), nearness), all_ints(0)));
  }

 private:
  static constexpr int dropped = 12;
  int top_;
};

}  // namespace omnishadow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
