#include "shadow/cells.hpp"

#include <algorithm>
#include <random>

#include <gtest/gtest.h>

namespace omnishadow {
namespace {

constexpr glm::ivec2 picture(293, 170);

/// With shadowed cells from rare to common; a `wide` light reaches most of them.
std::vector<Shade> random_cells(std::mt19937& random, bool wide) {
  const glm::ivec2 grid = cell_grid(picture);
  std::vector<Shade> cells(static_cast<std::size_t>(grid.x) * grid.y);
  const auto rarity = 1 + random() % 6;
  for (Shade& cell : cells) {
    if (random() % 5 >= (wide ? 4 : 1)) continue;
    cell = random() % rarity == 0 ? Shade::shadowed : static_cast<Shade>(1 + random() % 2);
  }
  return cells;
}

TEST(Cells, SimplifyingOnlyAddsLookups) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const std::vector<Shade> before = random_cells(random, trial % 2 == 0);
    std::vector<Shade> after = before;
    EXPECT_EQ(simplify_cells(after, cell_grid(picture)), trial % 2 == 0);
    for (std::size_t cell = 0; cell < before.size(); ++cell)
      EXPECT_TRUE(after[cell] == before[cell] || after[cell] == Shade::shadowed);
  }
}

/// As probes might leave them: in patches, most shadowed cells are found lit, or dark.
std::vector<Shade> probed(std::vector<Shade> cells, std::mt19937& random) {
  const int columns = cell_grid(picture).x;
  const auto stripe = static_cast<int>(3 + random() % 6);
  for (int cell = 0; cell < std::ssize(cells); ++cell) {
    if (cells[cell] == Shade::shadowed && random() % 6 > 0)
      cells[cell] = (cell % columns + cell / columns) / stripe % 2 == 0 ? Shade::dark : Shade::lit;
  }
  return cells;
}

TEST(Cells, ProbesAddNoLookup) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Shade> before = random_cells(random, trial % 2 == 0);
    std::vector<Shade> after = probed(before, random);
    EXPECT_EQ(simplify_cells(after, cell_grid(picture)), simplify_cells(before, cell_grid(picture)));
    for (std::size_t cell = 0; cell < before.size(); ++cell)
      EXPECT_TRUE(after[cell] < Shade::dark || before[cell] == Shade::shadowed);
  }
}

TEST(Cells, BinsShadeEachPixelRightlyAndLookUpOnlyWhereTheMapsServe) {
  std::mt19937 random(4);
  const glm::ivec2 grid = cell_grid(picture);
  int dark_pixels = 0;
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<Shade> planned = random_cells(random, true);
    const std::vector<Shade> exact = trial % 4 == 0 ? planned : probed(planned, random);
    simplify_cells(planned, grid);
    const std::vector<Shade> served = with_rim(planned, grid.x, Shade::shadowed);
    std::vector<Shade> cells = exact;
    simplify_cells(cells, grid);
    const Cover cover = cover_in_bins(cells, picture);
    int wrong = 0;
    for (int index = 0; index < picture.x * picture.y; ++index) {
      const glm::ivec2 pixel(index % picture.x, index / picture.x);
      const auto in = [&](const std::vector<Rect>& rects) {
        return std::ranges::any_of(rects, [&](const Rect& rect) {
          return glm::clamp(pixel, rect.origin, rect.origin + rect.size - 1) == pixel;
        });
      };
      const int cell = pixel.y / cell_pixels * grid.x + pixel.x / cell_pixels;
      const auto suits = [&](Shade shade) { return exact[cell] == shade || exact[cell] <= Shade::away; };
      const bool right = in(cover.lookup) ? served[cell] == Shade::shadowed
                         : in(cover.dark) ? suits(Shade::dark)
                                          : in(cover.plain) && suits(Shade::lit);
      wrong += right ? 0 : 1;
      dark_pixels += in(cover.dark) && !in(cover.lookup) ? 1 : 0;
    }
    EXPECT_EQ(wrong, 0);
  }
  EXPECT_GT(dark_pixels, 10000);
}

}  // namespace
}  // namespace omnishadow
