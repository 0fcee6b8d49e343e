#include "shadow/receivers.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include <glm/geometric.hpp>

#include "base/parallel.hpp"
#include "shadow/view.hpp"

namespace omnishadow {
namespace {

/// Makes receivers of cells, halving those that span a long way in depth.
class CellSplitter {
 public:
  CellSplitter(const Camera& camera, std::vector<Receiver>& receivers)
      : camera_(camera), receivers_(receivers) {}

  void add_cell(const CellTexels& cell) {
    constexpr int most_splits = 3;
    add(cell, span_of_cell(cell, rays_, 0, std::numeric_limits<float>::infinity()), most_splits);
  }

 private:
  void add(const CellTexels& cell, const PixelSpan& span, int splits) {
    if (span.box.empty()) return;
    const float pixel = pixel_ * span.nearest;
    if (splits > 0 && span.farthest - span.nearest > 6 * cell_pixels * pixel) {
      const float middle = (span.nearest + span.farthest) / 2;
      add(cell, span_of_cell(cell, rays_, std::nextafter(span.nearest, 0.F), middle), splits - 1);
      add(cell, span_of_cell(cell, rays_, middle, span.farthest), splits - 1);
      return;
    }
    const float rounding = 4e-6F * span.farthest;
    const glm::ivec2 place = cell.corner / cell_pixels;
    Receiver& receiver = receivers_.emplace_back(
        Receiver{{camera_.position + span.box.low - rounding, camera_.position + span.box.high + rounding},
                 place.y * cell_grid(camera_.size).x + place.x,
                 pixel,
                 span.farthest});
    // The pixels of a whole cell cannot lie in one plane by being in one line.
    for (int axis = 0; axis < 3 && span.whole; ++axis) {
      if (span.box.high[axis] - span.box.low[axis] < pixel / 32)
        receiver.normal[axis] = span.box.low[axis] < 0 ? 1 : -1;
    }
  }

  const Camera& camera_;
  std::vector<Receiver>& receivers_;
  glm::mat3 rays_ = ray_from_pixel(camera_);
  float pixel_ = glm::length(rays_[0]);
};

/// Few enough rows of the picture to stay in a cache.
struct Strip {
  static constexpr int rows = 2 * cell_pixels;

  /// Aligned for the vector loads that read it.
  struct alignas(64) Run {
    std::array<glm::uvec2, cell_pixels> texels;
  };

  glm::uvec2* texels() const { return reinterpret_cast<glm::uvec2*>(runs.get()); }

  std::unique_ptr<Run[]> runs;  ///< Freed once read, so that a later strip gets warm memory.
  std::vector<Receiver> receivers;
};

}  // namespace

void find_receivers(const Camera& camera, float least_depth, const RowReader& read,
                    std::vector<Receiver>& receivers) {
  const int width = cell_grid(camera.size).x * cell_pixels;
  std::vector<Strip> strips((camera.size.y + Strip::rows - 1) / Strip::rows);
  const auto rows_of = [&](std::size_t index) {
    const int top = static_cast<int>(index) * Strip::rows;
    return glm::ivec2(top, std::min(Strip::rows, camera.size.y - top));
  };
  const auto copy = [&](std::size_t index) {
    const std::size_t count = static_cast<std::size_t>(width) * Strip::rows;
    strips[index].runs = std::make_unique_for_overwrite<Strip::Run[]>(count / cell_pixels);
    const std::span texels(strips[index].texels(), count);
    // What lies past the picture's edge is background.
    if (width > camera.size.x || rows_of(index).y < Strip::rows) std::ranges::fill(texels, glm::uvec2(0));
    read(rows_of(index), texels, width);
  };
  const auto split = [&](std::size_t index) {
    Strip& strip = strips[index];
    strip.receivers.reserve(width / 4);
    CellSplitter splitter(camera, strip.receivers);
    for (int y = 0; y < rows_of(index).y; y += cell_pixels) {
      for (int x = 0; x < width; x += cell_pixels)
        splitter.add_cell({strip.texels() + y * width + x, width, {x, rows_of(index).x + y}, least_depth});
    }
    strip.runs.reset();
  };
  parallel_after(strips.size(), copy, split);
  receivers.clear();
  for (const Strip& strip : strips)
    receivers.insert(receivers.end(), strip.receivers.begin(), strip.receivers.end());
}

}  // namespace omnishadow
