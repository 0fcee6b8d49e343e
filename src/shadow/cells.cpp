#include "shadow/cells.hpp"

#include <algorithm>

namespace omnishadow {

std::vector<Rect> merge_cells(std::span<const Shade> cells, glm::ivec2 picture, Shade least, Shade most) {
  const glm::ivec2 grid = cell_grid(picture);
  std::vector<Rect> rects;
  std::vector<int> last_from(grid.x, -1);  // For each column, the latest rectangle that starts there.
  for (int y = 0; y < grid.y; ++y) {
    const auto wanted = [&](int x) {
      return x < grid.x && cells[y * grid.x + x] >= least && cells[y * grid.x + x] <= most;
    };
    for (int x = 0; x < grid.x; ++x) {
      if (!wanted(x)) continue;
      const glm::ivec2 origin = glm::ivec2(x, y) * cell_pixels;
      int& last = last_from[x];
      while (wanted(x)) ++x;
      const Rect run{origin, glm::min(glm::ivec2(x, y + 1) * cell_pixels, picture) - origin};
      if (last >= 0 && rects[last].size.x == run.size.x &&
          rects[last].origin.y + rects[last].size.y == origin.y) {
        rects[last].size.y += run.size.y;
      } else {
        last = static_cast<int>(rects.size());
        rects.push_back(run);
      }
    }
  }
  return rects;
}

void close_gaps(std::span<Shade> cells, int columns) {
  constexpr int longest_gap = 8;
  for (auto row = cells.begin(); row != cells.end(); row += columns) {
    for (auto at = std::find(row, row + columns, Shade::shadowed); at != row + columns;) {
      const auto next = std::find(at + 1, row + columns, Shade::shadowed);
      if (next != row + columns && next - at <= longest_gap + 1)
        std::replace(at, next, Shade::lit, Shade::shadowed);
      at = next;
    }
  }
}

Rect enclose(std::span<const Rect> rects) {
  if (rects.empty()) return {};
  glm::ivec2 low = rects[0].origin;
  glm::ivec2 high = low;
  for (const Rect& rect : rects) {
    low = glm::min(low, rect.origin);
    high = glm::max(high, rect.origin + rect.size);
  }
  return {low, high - low};
}

}  // namespace omnishadow
