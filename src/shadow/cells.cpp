#include "shadow/cells.hpp"

namespace omnishadow {

Rect reach_of(std::span<const Shade> cells, glm::ivec2 picture) {
  const glm::ivec2 grid = cell_grid(picture);
  glm::ivec2 low = grid;
  glm::ivec2 high(0);
  for (int y = 0; y < grid.y; ++y) {
    for (int x = 0; x < grid.x; ++x) {
      if (cells[y * grid.x + x] == Shade::unreached) continue;
      low = glm::min(low, {x, y});
      high = glm::max(high, {x + 1, y + 1});
    }
  }
  return high.x == 0 ? Rect{} : pixels_of({low, high - low}, picture);
}

}  // namespace omnishadow
