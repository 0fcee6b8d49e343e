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

TEST(Cells, BinsCoverEachPixelAndLookUpOnlyWhereTheMapsServe) {
  std::mt19937 random(4);
  const glm::ivec2 grid = cell_grid(picture);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<Shade> cells = random_cells(random, true);
    simplify_cells(cells, grid);
    const std::vector<Shade> served = with_rim(cells, grid.x);
    const Cover cover = cover_in_bins(cells, picture);
    int wrong = 0;
    for (int index = 0; index < picture.x * picture.y; ++index) {
      const glm::ivec2 pixel(index % picture.x, index / picture.x);
      const auto holds = [&](const Rect& rect) {
        return glm::clamp(pixel, rect.origin, rect.origin + rect.size - 1) == pixel;
      };
      const int cell = pixel.y / cell_pixels * grid.x + pixel.x / cell_pixels;
      const bool right = std::ranges::any_of(cover.lookup, holds)
                             ? served[cell] == Shade::shadowed
                             : cells[cell] != Shade::shadowed && std::ranges::any_of(cover.plain, holds);
      wrong += right ? 0 : 1;
    }
    EXPECT_EQ(wrong, 0);
  }
}

}  // namespace
}  // namespace omnishadow
