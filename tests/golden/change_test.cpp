#include "golden/change.hpp"

#include <gtest/gtest.h>

namespace omnishadow {
namespace {

/// Shadowed left of column 50, and one column farther in the first `longer_rows` rows.
LightTruth half_shadow(int longer_rows = 0) {
  LightTruth truth{Image::filled(100, 100, 1, visibility::lit), Image::filled(100, 100)};
  for (int y = 0; y < 100; ++y) {
    for (int x = 0; x < (y < longer_rows ? 51 : 50); ++x) truth.golden.at(x, y) = visibility::shadowed;
  }
  return truth;
}

TEST(GoldenChange, AFewEdgePixelsAreNone) {
  EXPECT_EQ(compare_goldens(half_shadow(5), half_shadow()).pixels, 5U);
  EXPECT_TRUE(compare_goldens(half_shadow(5), half_shadow()).negligible);
}

TEST(GoldenChange, AMovedEdgeASmallBlotOrAnotherSizeIsOne) {
  EXPECT_FALSE(compare_goldens(half_shadow(100), half_shadow()).negligible);
  LightTruth blotted = half_shadow();
  for (int x = 80; x < 84; ++x) blotted.golden.at(x, 10) = visibility::shadowed;
  EXPECT_FALSE(compare_goldens(blotted, half_shadow()).negligible);
  EXPECT_FALSE(compare_goldens({Image::filled(2, 2), Image::filled(2, 2)}, half_shadow()).negligible);
}

}  // namespace
}  // namespace omnishadow
