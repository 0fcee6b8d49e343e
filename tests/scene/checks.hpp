#pragma once

#include <glm/geometric.hpp>

#include "scene/load.hpp"
#include "tests/base/support.hpp"

namespace omnishadow {

/// Five lines: the first line of what follows it is line 6.
inline const std::string camera_and_light = R"([camera]
position = [0, 2, 6]
target = [0, 0, 0]
[[light]]
position = [1, 4, 2]
)";

/// A scene of one object with these keys, as if its file were `file`.
inline Scene scene_of_object(const std::string& keys, const std::filesystem::path& file = "s.toml") {
  return parse_scene(camera_and_light + "[[object]]\n" + keys, file);
}

inline testing::AssertionResult is_near(glm::dvec3 found, glm::dvec3 wanted, double tolerance = 1e-5) {
  if (glm::distance(found, wanted) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "found " << found.x << ", " << found.y << ", " << found.z;
}

/// Whether the bounds, in the coordinates of the scene's file, are these.
inline testing::AssertionResult spans(const Scene& scene, const Bounds& bounds, glm::dvec3 low,
                                      glm::dvec3 high) {
  testing::AssertionResult result = is_near(scene.origin + glm::dvec3(bounds.low), low);
  return result ? is_near(scene.origin + glm::dvec3(bounds.high), high) : result;
}

/// Along the triangle's normal by its winding, and as long as its area.
inline glm::dvec3 area_of(const Scene& scene, glm::uvec3 triangle) {
  const glm::vec3 first = scene.positions[triangle.x];
  return glm::cross(scene.positions[triangle.y] - first, scene.positions[triangle.z] - first) / 2.0F;
}

/// By the divergence theorem: positive only if the surface is wound outward.
inline double volume_of(const Scene& scene) {
  double volume = 0;
  for (const glm::uvec3& triangle : scene.triangles) {
    volume += glm::dot(area_of(scene, triangle), glm::dvec3(scene.positions[triangle.x])) / 3;
  }
  return volume;
}

inline std::string all_notes(const Scene& scene) {
  std::string text;
  for (const std::string& note : scene.notes) text += note + "\n";
  return text;
}

}  // namespace omnishadow
