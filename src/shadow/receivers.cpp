#include "shadow/receivers.hpp"

#include <algorithm>
#include <cstring>

#include <glm/geometric.hpp>

#include "base/parallel.hpp"
#include "shadow/view.hpp"

namespace omnishadow {
namespace {

constexpr int lanes = 8;
using Lanes = float __attribute__((vector_size(4 * lanes)));
constexpr float endless = std::numeric_limits<float>::infinity();

/// The least and greatest x, y, z and depth of some pixels, relative to the camera.
struct PixelSpan {
  glm::vec4 low{endless};
  glm::vec4 high{-endless};
};

/// Over the pixels of a cell whose depth lies in (`beyond`, `within`].
#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
PixelSpan
span_of_cell(const DepthImage& image, const glm::mat3& rays, glm::ivec2 cell, float beyond, float within) {
  const glm::ivec2 corner = cell * cell_pixels;
  const Lanes absent = Lanes{} + std::numeric_limits<float>::quiet_NaN();  // Loses every comparison.
  std::array<Lanes, 4> low{};
  std::array<Lanes, 4> high{};
  low.fill(Lanes{} + endless);
  high.fill(Lanes{} - endless);
  for (int x = 0; x < cell_pixels; x += lanes) {
    const glm::vec3 first = rays * glm::vec3(glm::vec2(corner.x + x, corner.y) + 0.5F, 1);
    const Lanes steps{0, 1, 2, 3, 4, 5, 6, 7};
    std::array<Lanes, 3> ray{first.x + steps * rays[0].x, first.y + steps * rays[0].y,
                             first.z + steps * rays[0].z};
    const float* row = &image.depths[static_cast<std::size_t>(corner.y) * image.row_length() + corner.x + x];
    for (int y = 0; y < cell_pixels; ++y) {
      Lanes depth;
      std::memcpy(&depth, row + y * image.row_length(), sizeof depth);
      depth = (depth > beyond) & (depth <= within) ? depth : absent;
#pragma GCC unroll 4
      for (int axis = 0; axis < 4; ++axis) {
        const Lanes value = axis == 3 ? depth : ray[axis] * depth;
        low[axis] = value < low[axis] ? value : low[axis];
        high[axis] = value > high[axis] ? value : high[axis];
        if (axis < 3) ray[axis] += rays[1][axis];
      }
    }
  }
  PixelSpan span;
  for (int axis = 0; axis < 4; ++axis) {
#pragma GCC unroll 8
    for (int lane = 0; lane < lanes; ++lane) {
      span.low[axis] = std::min(span.low[axis], low[axis][lane]);
      span.high[axis] = std::max(span.high[axis], high[axis][lane]);
    }
  }
  return span;
}

/// See Receiver::normal.
glm::vec3 flat_normal(const DepthImage& image, glm::ivec2 cell, const PixelSpan& span, float pixel) {
  // With all four corners seen, the pixels cannot lie in one plane by being in one line.
  for (const glm::ivec2 corner : {glm::ivec2(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
    const glm::ivec2 at = cell * cell_pixels + corner * (cell_pixels - 1);
    if (image.depths[static_cast<std::size_t>(at.y) * image.row_length() + at.x] == 0) return {};
  }
  glm::vec3 normal(0);
  for (int axis = 0; axis < 3; ++axis) {
    if (span.high[axis] - span.low[axis] < pixel * span.low.w / 32)
      normal[axis] = span.low[axis] < 0 ? 1 : -1;
  }
  return normal;
}

void add_row(const Camera& camera, const DepthImage& image, int row, std::vector<Receiver>& receivers) {
  const glm::mat3 rays = ray_from_pixel(camera);
  const float pixel = glm::length(rays[0]);
  for (glm::ivec2 cell(0, row); cell.x < image.cells.x; ++cell.x) {
    const auto add = [&](const PixelSpan& span) {
      if (span.low.w > span.high.w) return;
      const float rounding = 4e-6F * span.high.w;
      receivers.push_back({{camera.position + glm::vec3(span.low) - rounding,
                            camera.position + glm::vec3(span.high) + rounding},
                           cell.y * image.cells.x + cell.x,
                           pixel * span.low.w});
    };
    const PixelSpan whole = span_of_cell(image, rays, cell, 0, endless);
    if (whole.high.w - whole.low.w > 6 * cell_pixels * pixel * whole.low.w) {
      const float middle = (whole.low.w + whole.high.w) / 2;
      add(span_of_cell(image, rays, cell, 0, middle));
      add(span_of_cell(image, rays, cell, middle, endless));
    } else {
      add(whole);
      if (whole.low.w <= whole.high.w) receivers.back().normal = flat_normal(image, cell, whole, pixel);
    }
  }
}

}  // namespace

void find_receivers(const Camera& camera, const DepthImage& image, std::vector<Receiver>& receivers) {
  std::vector<std::vector<Receiver>> rows(image.cells.y);
  parallel_for(rows.size(),
               [&](std::size_t row) { add_row(camera, image, static_cast<int>(row), rows[row]); });
  receivers.clear();
  for (const std::vector<Receiver>& row : rows) receivers.insert(receivers.end(), row.begin(), row.end());
}

}  // namespace omnishadow
