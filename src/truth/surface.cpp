#include "truth/surface.hpp"

#include <algorithm>
#include <cmath>

namespace omnishadow {
namespace {

// GL's wrap modes, for a whole texel coordinate.
int wrap_texel(double texel, int size, Wrap wrap) {
  if (wrap == Wrap::clamp) return static_cast<int>(std::clamp<double>(texel, 0, size - 1));
  const int period = wrap == Wrap::mirror ? 2 * size : size;
  const int within = (static_cast<int>(std::fmod(texel, period)) + period) % period;
  return within < size ? within : period - 1 - within;
}

}  // namespace

TrianglePlane plane_of(const Scene& scene, std::uint32_t triangle) {
  const glm::uvec3 corners = scene.triangles[triangle];
  const glm::dvec3 a = scene.positions[corners.x];
  const glm::dvec3 b = scene.positions[corners.y];
  const glm::dvec3 c = scene.positions[corners.z];
  const glm::dvec3 area = glm::cross(b - a, c - a);
  const double length = glm::length(area);
  const glm::dvec3 normal = area * (length > 0 ? 1 / length : 0);
  const glm::dvec3 reach = glm::max(glm::abs(a), glm::max(glm::abs(b), glm::abs(c)));
  return {a, normal, float_rounding * glm::dot(glm::abs(normal), reach)};
}

const Part& part_of(const Scene& scene, std::uint32_t triangle) {
  return *std::prev(std::ranges::upper_bound(scene.parts, triangle, {}, &Part::first_triangle));
}

bool is_cut_away(const Cutout& cutout, glm::dvec2 uv) {
  const Image& alpha = *cutout.alpha;
  const glm::dvec2 texel = uv * glm::dvec2(alpha.width, alpha.height) - 0.5;
  const glm::dvec2 corner = glm::floor(texel);
  const glm::dvec2 weight = texel - corner;
  const int left = wrap_texel(corner.x, alpha.width, cutout.wrap[0]);
  const int right = wrap_texel(corner.x + 1, alpha.width, cutout.wrap[0]);
  const auto along_row = [&](double row) {
    const int y = wrap_texel(row, alpha.height, cutout.wrap[1]);
    return std::lerp(alpha.at(left, y), alpha.at(right, y), weight.x);
  };
  return cutout.scale * std::lerp(along_row(corner.y), along_row(corner.y + 1), weight.y) / 255 <
         cutout.cutoff;
}

}  // namespace omnishadow
