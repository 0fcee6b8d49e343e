#include "shadow/clearance.hpp"

#include <algorithm>

#include "shadow/distance.hpp"

namespace omnishadow {
namespace {

constexpr std::uint32_t run_length = 64;

Bounds bounds_of_run(const Scene& scene, std::uint32_t first, std::uint32_t end) {
  Bounds box;
  for (std::uint32_t i = first; i < end; ++i) {
    for (int corner = 0; corner < 3; ++corner) box.add(scene.positions[scene.triangles[i][corner]]);
  }
  return box;
}

}  // namespace

Clearance::Clearance(const Scene& scene) : scene_(scene) {
  for (const Part& part : scene.parts) {
    std::vector<Bounds>& runs = runs_.emplace_back();
    const std::uint32_t end = part.first_triangle + part.triangle_count;
    for (std::uint32_t first = part.first_triangle; first < end; first += run_length) {
      runs.push_back(bounds_of_run(scene, first, std::min(first + run_length, end)));
    }
  }
}

float Clearance::around(glm::vec3 point, Among among, float limit) const {
  float room = limit;
  // A box that is small for its distance stands for what it holds; a large one must be opened.
  const auto must_open = [&](const Bounds& box) {
    const float distance = distance_to(box, point);
    if (distance >= room) return false;
    if (2 * distance <= glm::length(box.high - box.low)) return true;
    room = distance;
    return false;
  };
  const auto visit_triangle = [&](std::uint32_t index) {
    if (must_open(bounds_of_run(scene_, index, index + 1)))
      room = std::min(room, room_before(corners_of(scene_, scene_.triangles[index]), point));
  };

  for (std::size_t index = 0; index < scene_.parts.size(); ++index) {
    const Part& part = scene_.parts[index];
    if ((among == Among::casters && !part.casts) || !must_open(part.bounds)) continue;
    for (std::uint32_t run = 0; run < runs_[index].size(); ++run) {
      if (!must_open(runs_[index][run])) continue;
      const std::uint32_t end = std::min((run + 1) * run_length, part.triangle_count);
      for (std::uint32_t i = run * run_length; i < end; ++i) visit_triangle(part.first_triangle + i);
    }
  }
  return room;
}

}  // namespace omnishadow
