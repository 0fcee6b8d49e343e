#include <random>

#include <gtest/gtest.h>

#include "scene/load.hpp"
#include "shadow/clearance.hpp"
#include "shadow/frustum.hpp"
#include "shadow/view.hpp"

namespace omnishadow {
namespace {

glm::vec3 random_point(std::mt19937& random, float extent) {
  std::uniform_real_distribution<float> coordinate(-extent, extent);
  return {coordinate(random), coordinate(random), coordinate(random)};
}

Scene ball_in_a_room() {
  return parse_scene(R"(
    camera = {position = [0, 0, 4], target = [0, 0, 0], size = [160, 90]}
    light = [{position = [0, 2, 0]}]
    object = [{shape = "sphere", scale = 2}, {shape = "box", scale = 10, casts = false}])",
                     "ball.toml");
}

TEST(Faces, FollowTheTableOfTheGlSpecification) {
  const glm::vec3 r(2, 3, 5);
  const std::array<glm::vec3, 6> table{{{-r.z, -r.y, r.x},
                                        {r.z, -r.y, -r.x},
                                        {r.x, r.z, r.y},
                                        {r.x, -r.z, -r.y},
                                        {r.x, -r.y, r.z},
                                        {-r.x, -r.y, -r.z}}};
  for (int face = 0; face < 6; ++face) EXPECT_EQ(face_from_world(Storage::cube, face) * r, table[face]);
}

TEST(Clearance, IsAtMostTheTrueDistanceAndAtLeastAThirdOfIt) {
  const Scene scene = ball_in_a_room();
  const Clearance clearance(scene);
  const glm::vec3 centre(-scene.origin);
  const float radius = scene.parts[0].bounds.high.x - centre.x;
  std::mt19937 random(4);
  for (int trial = 0; trial < 500; ++trial) {
    const glm::vec3 point = random_point(random, 4.9F);
    const float to_ball = std::abs(glm::length(point) - radius);
    const float to_wall = 5 - std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)});
    for (const auto& [among, truth] : {std::pair{Clearance::Among::casters, to_ball},
                                       std::pair{Clearance::Among::everything, std::min(to_ball, to_wall)}}) {
      const float room = clearance.around(centre + point, among, 100);
      const float faceting = 0.01F * radius;
      EXPECT_LE(room, truth + faceting);
      EXPECT_GE(room, truth / 3 - faceting);
    }
  }
}

TEST(LightReach, HoldsEveryPixelWhoseRayComesWithinRange) {
  const Scene scene = ball_in_a_room();
  const glm::mat3 rays = ray_from_pixel(scene.camera);
  std::mt19937 random(5);
  int cropped = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const Light light{.position = glm::vec3(-scene.origin) + random_point(random, 3), .range = 1};
    const Rect reach = light_reach(scene, light);
    cropped += reach.area() < Rect{.size = scene.camera.size}.area() / 2 ? 1 : 0;
    const glm::vec3 to_light = light.position - scene.camera.position;
    for (int y = 0; y < scene.camera.size.y; y += 3) {
      for (int x = 0; x < scene.camera.size.x; x += 3) {
        const glm::vec3 ray = glm::normalize(rays * glm::vec3(x + 0.5, y + 0.5, 1));
        if (glm::distance(ray * std::max(glm::dot(ray, to_light), 0.F), to_light) > light.range) continue;
        ASSERT_EQ(glm::clamp(glm::ivec2(x, y), reach.origin, reach.origin + reach.size - 1),
                  glm::ivec2(x, y));
      }
    }
  }
  EXPECT_GT(cropped, 50);
}

}  // namespace
}  // namespace omnishadow
