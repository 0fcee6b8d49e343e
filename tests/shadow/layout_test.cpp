#include "shadow/layout.hpp"

#include <algorithm>
#include <random>

#include <gtest/gtest.h>
#include <glm/vector_relational.hpp>

#include "base/error.hpp"

namespace omnishadow {
namespace {

bool overlap(const Rect& a, const Rect& b) {
  return glm::all(glm::lessThan(a.origin, b.origin + b.size)) &&
         glm::all(glm::lessThan(b.origin, a.origin + a.size));
}

void expect_sound(const MapLayout& layout, const std::vector<LightPlan>& lights, int max_side) {
  ASSERT_LE(std::max(layout.page_size.x, layout.page_size.y), max_side);
  std::vector<std::vector<Rect>> pages(layout.pages);
  for (const LightPlan& light : lights) {
    for (const FacePlan& face : light.faces) {
      if (face.tile.empty()) continue;
      ASSERT_TRUE(light.page >= 0 && light.page < layout.pages);
      ASSERT_TRUE(glm::all(glm::greaterThanEqual(face.tile.origin, glm::ivec2(0))));
      ASSERT_TRUE(glm::all(glm::lessThanEqual(face.tile.origin + face.tile.size, layout.page_size)));
      ASSERT_TRUE(std::ranges::none_of(pages[light.page],
                                       [&](const Rect& other) { return overlap(face.tile, other); }));
      pages[light.page].push_back(face.tile);
    }
  }
}

TEST(Layout, OneLightIsThreeTilesByTwo) {
  EXPECT_EQ(lay_out_maps(Storage::atlas, 100, 1, 4096).page_size, glm::ivec2(300, 200));
}

TEST(Layout, AnyNumberOfLightsFitsWithTilesOfAnySize) {
  std::mt19937 random(3);
  for (int count = 1; count <= 256; count += count < 26 ? 1 : 23) {
    for (const bool whole : {true, false}) {
      const int side = 8 + static_cast<int>(random() % 600);
      const auto length = [&] { return whole ? side : static_cast<int>(random() % (side + 1)); };
      std::vector<LightPlan> lights(count);
      for (LightPlan& light : lights) {
        for (FacePlan& face : light.faces) face.tile.size = {length(), length()};
      }
      const MapLayout layout = lay_out_maps(Storage::atlas, side, count, 2048);
      place_tiles(layout, lights);
      expect_sound(layout, lights, 2048);
      EXPECT_EQ(layout.pages == 1, 6 * count <= (2048 / side) * (2048 / side));
    }
  }
}

TEST(Layout, JoinedTilesCoverEveryTileAndStayOnThePage) {
  std::mt19937 random(11);
  const MapLayout layout = lay_out_maps(Storage::atlas, 100, 20, 4096);
  std::vector<LightPlan> lights(20);
  for (LightPlan& light : lights) {
    for (FacePlan& face : light.faces) face.tile.size = {1 + random() % 100, 1 + random() % 100};
  }
  place_tiles(layout, lights);
  std::vector<Rect> tiles;
  for (const LightPlan& light : lights) {
    for (const FacePlan& face : light.faces) tiles.push_back(face.tile);
  }
  const std::vector<Rect> joined = join_tiles(tiles);
  const auto holds = [](Rect outer, Rect inner) {
    return glm::all(glm::lessThanEqual(outer.origin, inner.origin)) &&
           glm::all(glm::lessThanEqual(inner.origin + inner.size, outer.origin + outer.size));
  };
  EXPECT_LT(joined.size(), tiles.size() / 4);
  for (const Rect& tile : tiles)
    EXPECT_TRUE(std::ranges::any_of(joined, [&](Rect area) { return holds(area, tile); }));
  for (const Rect& area : joined) EXPECT_TRUE(holds({.size = layout.page_size}, area));
}

TEST(Layout, AFaceTooLargeForTheDriverIsUnsupported) {
  EXPECT_THROW(lay_out_maps(Storage::atlas, 1028, 1, 2048), Unsupported);
  EXPECT_THROW(lay_out_maps(Storage::cube, 4096, 1, 2048), Unsupported);
  EXPECT_EQ(lay_out_maps(Storage::cube, 2048, 5, 2048).pages, 5);
}

}  // namespace
}  // namespace omnishadow
