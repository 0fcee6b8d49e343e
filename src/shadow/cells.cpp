#include "shadow/cells.hpp"

#include <algorithm>

namespace omnishadow {
namespace {

/// Marks short runs of lit or dark cells between shadowed ones as shadowed too.
void close_gaps(std::span<Shade> cells, int columns) {
  constexpr int longest_gap = 8;
  for (auto row = cells.begin(); row != cells.end(); row += columns) {
    for (auto at = std::find(row, row + columns, Shade::shadowed); at != row + columns;) {
      const auto next = std::find(at + 1, row + columns, Shade::shadowed);
      if (next != row + columns && next - at <= longest_gap + 1)
        std::replace_if(at, next, [](Shade cell) { return cell >= Shade::lit; }, Shade::shadowed);
      at = next;
    }
  }
}

constexpr int bin_side = bin_pixels / cell_pixels;

/// How many of a bin's cells there are of each shade.
struct Census {
  int of(Shade shade) const { return counts[static_cast<int>(shade)]; }

  std::array<int, static_cast<int>(Shade::shadowed) + 1> counts{};
  int all = 0;
};

/// Replaces each cell with what `rule` makes of it and its bin.
template <class Rule>
void rewrite_bins(std::span<Shade> cells, glm::ivec2 grid, Rule rule) {
  for (int top = 0; top < grid.y; top += bin_side) {
    for (int left = 0; left < grid.x; left += bin_side) {
      const glm::ivec2 size = glm::min(grid - glm::ivec2(left, top), bin_side);
      const auto row = [&](int y) { return cells.subspan((top + y) * grid.x + left, size.x); };
      Census census{.all = size.x * size.y};
      for (int y = 0; y < size.y; ++y) {
        for (const Shade cell : row(y)) ++census.counts[static_cast<int>(cell)];
      }
      for (int y = 0; y < size.y; ++y) {
        for (Shade& cell : row(y)) cell = rule(cell, census);
      }
    }
  }
}

}  // namespace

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

bool simplify_cells(std::span<Shade> cells, glm::ivec2 grid) {
  if (2 * std::ranges::count(cells, Shade::unreached) >= std::ssize(cells)) {
    close_gaps(cells, grid.x);
    return false;
  }
  // A cell that is drawn twice, the second time as a part of its bin, costs about what two more lookups do.
  rewrite_bins(cells, grid, [](Shade cell, const Census& bin) {
    const int edges = bin.of(Shade::shadowed);
    const int dark = bin.of(Shade::dark);
    if (dark > bin.of(Shade::lit) && 2 * (edges + dark) > bin.all) {
      const bool filled = 2 * (edges + bin.of(Shade::lit)) > bin.all;
      return filled || cell == Shade::lit || cell == Shade::shadowed ? Shade::shadowed : Shade::dark;
    }
    return 2 * (edges + dark) > bin.all || cell == Shade::dark ? Shade::shadowed : cell;
  });
  return true;
}

Cover cover_in_bins(std::span<const Shade> cells, glm::ivec2 picture) {
  const glm::ivec2 grid = cell_grid(picture);
  std::vector<Shade> whole(cells.begin(), cells.end());
  rewrite_bins(whole, grid, [](Shade, const Census& bin) {
    return bin.of(Shade::shadowed) == bin.all ? Shade::shadowed
           : bin.of(Shade::dark) > 0          ? Shade::dark
                                              : Shade::lit;
  });
  // A dark bin's extra pixels must be drawn again where they are lit.
  const std::vector<Shade> darkened = with_rim(whole, grid.x, Shade::dark);
  std::vector<Shade> ragged(cells.begin(), cells.end());
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (cells[cell] == Shade::lit && darkened[cell] == Shade::dark) ragged[cell] = Shade::shadowed;
    if (whole[cell] == Shade::shadowed) ragged[cell] = Shade::lit;
  }
  const auto bins = [&](Shade shade) {
    std::vector<Rect> rects = merge_cells(whole, picture, shade, shade);
    // llvmpipe takes a bin as whole only if the pixels just past it are covered too.
    for (Rect& rect : rects) rect.size = (rect.size + bin_pixels - 1) / bin_pixels * bin_pixels + 1;
    return rects;
  };
  Cover cover{bins(Shade::lit), bins(Shade::dark), bins(Shade::shadowed)};
  std::ranges::copy(merge_cells(ragged, picture, Shade::shadowed, Shade::shadowed),
                    std::back_inserter(cover.lookup));
  return cover;
}

std::vector<Shade> with_rim(std::span<const Shade> cells, int columns, Shade shade) {
  std::vector<Shade> wider(cells.begin(), cells.end());
  for (const int step : {1, columns}) {
    for (int cell = static_cast<int>(cells.size()) - 1; cell >= step; --cell) {
      if (wider[cell - step] == shade && (step > 1 || cell % columns > 0)) wider[cell] = shade;
    }
  }
  return wider;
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
