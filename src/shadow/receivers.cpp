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
  CellSplitter(const Camera& camera, std::span<CellDepths> depths, std::vector<Receiver>& receivers)
      : camera_(camera), depths_(depths), receivers_(receivers) {}

  void add_cell(const CellTexels& texels, glm::ivec2 corner) {
    constexpr int most_splits = 3;
    const glm::ivec2 place = corner / cell_pixels;
    shared_ = {.cell = place.y * cell_grid(camera_.size).x + place.x};
    rays_[2] = picture_rays_ * glm::vec3(glm::vec2(corner) + 0.5F, 1);
    const std::optional<glm::vec3> plane = unpack_cell(texels, depths_[shared_.cell]);
    // Between pixels that are hardly wider than the noise, it would tilt the plane.
    flat_ = plane && pixel_ > 16 * depth_noise;
    add(flat_ ? lay_flat(*plane)
              : span_of_cell(depths_[shared_.cell], rays_, 0, std::numeric_limits<float>::infinity()),
        most_splits);
  }

 private:
  /// Notes the hull and normal of a cell that lies in a plane, and returns its span.
  PixelSpan lay_flat(glm::vec3 plane) {
    PixelSpan span{.nearest = std::numeric_limits<float>::infinity()};
    std::array<glm::vec3, 4> corners{};
    for (int index = 0; index < 4; ++index) {
      const glm::vec3 pixel(index % 2 * (cell_pixels - 1), index / 2 * (cell_pixels - 1), 1);
      const float depth = 1 / glm::dot(plane, pixel);
      span.box.add(corners[index] = rays_ * pixel * depth);
      span.nearest = std::min(span.nearest, depth);
      span.farthest = std::max(span.farthest, depth);
    }
    const auto& [a, b, c, d] = corners;
    shared_.hull = {camera_.position + (a + b + c + d) / 4.F,
                    {((b - a) + (d - c)) / 4.F, ((c - a) + (d - b)) / 4.F, ((a - b) + (d - c)) / 4.F}};
    shared_.normal = glm::cross(shared_.hull.axes[1] * plane.z, shared_.hull.axes[0] * plane.z);
    const glm::vec3 reach = glm::max(-span.box.low, span.box.high);
    shared_.noise = depth_noise * (reach.x + reach.y + reach.z);
    return span;
  }

  void add(const PixelSpan& span, int splits) {
    if (span.box.empty()) return;
    const float pixel = pixel_ * span.nearest;
    if (splits > 0 && span.farthest - span.nearest > 6 * cell_pixels * pixel) {
      const float middle = (span.nearest + span.farthest) / 2;
      add(span_of_cell(depths_[shared_.cell], rays_, 0.9999F * span.nearest, middle), splits - 1);
      add(span_of_cell(depths_[shared_.cell], rays_, middle, 1.0001F * span.farthest), splits - 1);
      return;
    }
    const float rounding = 4e-6F * span.farthest;
    Receiver& receiver = receivers_.emplace_back(shared_);
    receiver.box = {camera_.position + span.box.low - rounding, camera_.position + span.box.high + rounding};
    receiver.pixel = pixel;
    receiver.depth = span.farthest;
    if (flat_) return;
    const glm::vec3 half = (receiver.box.high - receiver.box.low) / 2.F;
    receiver.hull = {receiver.box.low + half, {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
  }

  const Camera& camera_;
  std::span<CellDepths> depths_;
  std::vector<Receiver>& receivers_;
  glm::mat3 picture_rays_ = ray_from_pixel(camera_);
  float pixel_ = glm::length(picture_rays_[0]);

  // Of the cell in hand.
  glm::mat3 rays_ = picture_rays_;
  bool flat_ = false;
  Receiver shared_;  ///< What its receivers have in common.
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

void find_receivers(const Camera& camera, float least_depth, const RowReader& read, Sight& sight) {
  const glm::ivec2 grid = cell_grid(camera.size);
  sight.depths.resize(static_cast<std::size_t>(grid.x) * grid.y);
  const int width = grid.x * cell_pixels;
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
    CellSplitter splitter(camera, sight.depths, strip.receivers);
    for (int y = 0; y < rows_of(index).y; y += cell_pixels) {
      for (int x = 0; x < width; x += cell_pixels)
        splitter.add_cell({strip.texels() + y * width + x, width, least_depth}, {x, rows_of(index).x + y});
    }
    strip.runs.reset();
  };
  parallel_after(strips.size(), copy, split);
  sight.receivers.clear();
  for (const Strip& strip : strips) sight.receivers.append_range(strip.receivers);
}

}  // namespace omnishadow
