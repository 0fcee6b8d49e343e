#include "shadow/view.hpp"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "shadow/distance.hpp"
#include "shadow/frustum.hpp"

namespace omnishadow {
namespace {

/// The slopes of the picture's right and top edges.
glm::vec2 half_extent(const Camera& camera) {
  const float up = std::tan(glm::radians(camera.fov) / 2);
  return {up * static_cast<float>(camera.size.x) / static_cast<float>(camera.size.y), up};
}

/// The least and greatest slope, across / depth, of a disc's points that lie ahead of the camera.
glm::dvec2 slope_span(double across, double depth, double radius) {
  constexpr double quarter_turn = 1.57079;
  const double distance = std::hypot(across, depth);
  if (distance <= radius) return {std::tan(-quarter_turn), std::tan(quarter_turn)};
  const double centre = std::atan2(across, depth);
  const double spread = std::asin(radius / distance);
  return glm::tan(glm::clamp(glm::dvec2(centre - spread, centre + spread), -quarter_turn, quarter_turn));
}

}  // namespace

glm::mat3 ray_from_pixel(const Camera& camera) {
  const glm::vec2 half = half_extent(camera);
  const float pixel = 2 * half.y / static_cast<float>(camera.size.y);
  return camera.world_from_view * glm::mat3{{pixel, 0, 0}, {0, -pixel, 0}, {-half.x, half.y, -1}};
}

glm::mat4 clip_from_camera(const Camera& camera, float clearance) {
  const glm::vec2 half = half_extent(camera);
  const float near = 0.95F * clearance / glm::length(glm::vec3(half, 1));
  const glm::mat4 clip_from_view{
      {1 / half.x, 0, 0, 0}, {0, -1 / half.y, 0, 0}, {0, 0, -1, -1}, {0, 0, -2 * near, 0}};
  return clip_from_view * glm::mat4(glm::transpose(camera.world_from_view));
}

Rect light_reach(const Scene& scene, const Light& light) {
  const Camera& camera = scene.camera;
  const Frustum view(camera.position, clip_from_camera(camera, 1));
  const bool reaches = std::ranges::any_of(scene.parts, [&](const Part& part) {
    return distance_to(part.bounds, light.position) <= light.range &&
           view.touches({glm::max(part.bounds.low, light.position - light.range),
                         glm::min(part.bounds.high, light.position + light.range)});
  });
  if (!reaches) return {};

  const glm::vec3 centre = glm::transpose(camera.world_from_view) * (light.position - camera.position);
  const glm::dvec2 x = slope_span(centre.x, -centre.z, light.range);
  const glm::dvec2 y = slope_span(-centre.y, -centre.z, light.range);
  const glm::dvec2 size(camera.size);
  const auto pixel = [&](glm::dvec2 slope) {
    return glm::clamp((slope / glm::dvec2(half_extent(camera)) + 1.0) * size / 2.0, glm::dvec2(0), size);
  };
  const glm::ivec2 low(glm::floor(pixel({x[0], y[0]})));
  return {low, glm::ivec2(glm::ceil(pixel({x[1], y[1]}))) - low};
}

}  // namespace omnishadow
