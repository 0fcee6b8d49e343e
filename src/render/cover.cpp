#include "render/cover.hpp"

#include <algorithm>

#include "shadow/cells.hpp"

namespace omnishadow {
namespace {

constexpr int bin_cells = 4;   ///< The side of the squares that llvmpipe shades fastest whole.
constexpr int band_cells = 8;  ///< The rows that share a scissor.

// What pays for a draw of its own.
constexpr int least_bins = 8;
constexpr int least_band_pixels = 16 * cell_pixels * cell_pixels;

/// A few rectangles that cover exactly the wanted places of a grid: runs along x, joined where they match.
template <class Wanted>
std::vector<Rect> merge_runs(glm::ivec2 grid, Wanted wanted) {
  std::vector<Rect> rects;
  std::vector<int> last_from(grid.x, -1);  // For each column, the latest rectangle that starts there.
  for (int y = 0; y < grid.y; ++y) {
    for (int x = 0; x < grid.x; ++x) {
      const int first = x;
      while (x < grid.x && wanted(x, y)) ++x;
      if (x == first) continue;
      int& last = last_from[first];
      if (last >= 0 && rects[last].size.x == x - first && rects[last].origin.y + rects[last].size.y == y) {
        ++rects[last].size.y;
      } else {
        last = static_cast<int>(rects.size());
        rects.push_back({{first, y}, {x - first, 1}});
      }
    }
  }
  return rects;
}

class Builder {
 public:
  explicit Builder(Screen screen) : picture_(screen.size) {
    const glm::ivec2 side = glm::max(picture_, screen.room);
    cover_.viewport = {(picture_ - side) / 2, side};
  }

  /// Cuts the rectangle from one triangle, with a scissor of its own.
  void add_alone(const Rect& rect) {
    add({{0, 0}, {2 * picture_.x, 0}, {0, 2 * picture_.y}});
    end_batch(rect);
  }

  void add_loose(const Rect& rect) { loose_.push_back(rect); }

  /// The rectangles lie within the band, whose scissor cuts off the wedges of those that touch its edges.
  void add_band(const Rect& band, std::span<const Rect> rects) {
    std::int64_t pixels = 0;
    for (const Rect& rect : rects) pixels += rect.area();
    const int margin = -cover_.viewport.origin.y;
    // A side then moves in by 3/4 of a pixel, from just short of one pixel's centre to short of the next.
    const auto widest = [&](int height) { return 3 * margin / (2 * height) / cell_pixels * cell_pixels; };
    if (pixels < least_band_pixels || widest(band.size.y) == 0) return loose_.append_range(rects);

    for (const Rect& rect : rects) {
      const glm::ivec2 end = rect.origin + rect.size;
      const bool downwards = end.y == band.origin.y + band.size.y;
      if (!downwards && rect.origin.y != band.origin.y) {
        add_quad(rect);
        continue;
      }
      const int base = downwards ? rect.origin.y : end.y;
      const int tip = downwards ? picture_.y + margin : -margin;
      for (int left = rect.origin.x; left < end.x; left += widest(rect.size.y)) {
        const glm::vec2 sides = glm::vec2(left, std::min(left + widest(rect.size.y), end.x));
        constexpr float flare = 7.F / 16;
        add({{sides.x - flare, base}, {sides.y + flare, base}, {(sides.x + sides.y) / 2, tip}});
      }
    }
    end_batch(band);
  }

  Cover finish() {
    for (const Rect& rect : loose_) add_quad(rect);
    if (!loose_.empty()) end_batch({.size = picture_});
    return std::move(cover_);
  }

 private:
  void add(std::initializer_list<glm::vec2> points) {
    const Rect& view = cover_.viewport;
    for (const glm::vec2 point : points) {
      cover_.corners.emplace_back(2.F * (point - glm::vec2(view.origin)) / glm::vec2(view.size) - 1.F,
                                  point / glm::vec2(picture_));
    }
  }

  void add_quad(const Rect& rect) {
    const glm::vec2 low(rect.origin);
    const glm::vec2 high(rect.origin + rect.size);
    add({low, {high.x, low.y}, high, low, high, {low.x, high.y}});
  }

  void end_batch(const Rect& scissor) {
    const int first = cover_.batches.empty() ? 0 : cover_.batches.back().first + cover_.batches.back().count;
    cover_.batches.push_back({scissor, first, static_cast<int>(cover_.corners.size()) - first});
  }

  glm::ivec2 picture_;
  Cover cover_;
  std::vector<Rect> loose_;
};

/// The cells that are still to be covered.
class Wanted {
 public:
  Wanted(std::span<const Shade> cells, Shade least, Shade most, glm::ivec2 grid)
      : grid_(grid), flags_(cells.size()) {
    std::ranges::transform(cells, flags_.begin(), [&](Shade cell) { return cell >= least && cell <= most; });
  }

  bool at(int x, int y) const { return flags_[y * grid_.x + x] != 0; }
  bool any() const { return std::ranges::contains(flags_, 1); }

  /// Takes out the large rectangles of whole bins, and returns them, in cells.
  std::vector<Rect> take_bins() {
    const auto cells_of = [&](const Rect& bins) {
      return Rect{bins.origin * bin_cells, glm::min(bins.size * bin_cells, grid_ - bins.origin * bin_cells)};
    };
    const auto whole = [&](int x, int y) {
      const Rect bin = cells_of({{x, y}, {1, 1}});
      for (int y_in = 0; y_in < bin.size.y; ++y_in) {
        if (std::ranges::contains(row(bin, y_in), 0)) return false;
      }
      return true;
    };
    std::vector<Rect> rects = merge_runs((grid_ + bin_cells - 1) / bin_cells, whole);
    std::erase_if(rects, [](const Rect& bins) { return bins.area() < least_bins; });
    for (Rect& rect : rects) {
      rect = cells_of(rect);
      for (int y = 0; y < rect.size.y; ++y) std::ranges::fill(row(rect, y), 0);
    }
    return rects;
  }

 private:
  std::span<char> row(const Rect& rect, int y) {
    return std::span(flags_).subspan((rect.origin.y + y) * grid_.x + rect.origin.x, rect.size.x);
  }

  glm::ivec2 grid_;
  std::vector<char> flags_;
};

}  // namespace

Cover cover_rects(std::span<const Rect> rects, Screen screen) {
  Builder builder(screen);
  for (const Rect& rect : rects) rects.size() == 1 ? builder.add_alone(rect) : builder.add_loose(rect);
  return builder.finish();
}

Cover cover_cells(std::span<const Shade> cells, Shade least, Shade most, Screen screen, Spill spill) {
  const glm::ivec2 grid = cell_grid(screen.size);
  Wanted wanted(cells, least, most, grid);
  if (!wanted.any()) return {};
  Builder builder(screen);
  for (const Rect& bins : screen.room > 0 ? wanted.take_bins() : std::vector<Rect>()) {
    Rect rect = pixels_of(bins, screen.size);
    // llvmpipe takes a bin as whole only if the pixels just past it are covered too.
    if (spill == Spill::yes) rect.size += 1;
    builder.add_alone(rect);
  }
  for (int top = 0; top < grid.y; top += band_cells) {
    const Rect band{{0, top}, {grid.x, std::min(band_cells, grid.y - top)}};
    // Runs down the columns, since more of those touch the band's edges.
    std::vector<Rect> rects =
        merge_runs({band.size.y, grid.x}, [&](int y, int x) { return wanted.at(x, top + y); });
    for (Rect& rect : rects)
      rect = pixels_of({{rect.origin.y, top + rect.origin.x}, {rect.size.y, rect.size.x}}, screen.size);
    builder.add_band(pixels_of(band, screen.size), rects);
  }
  return builder.finish();
}

}  // namespace omnishadow
