#include <numbers>
#include <random>
#include <set>

#include "scene/transform.hpp"
#include "tests/scene/checks.hpp"

namespace omnishadow {
namespace {

using std::numbers::pi;

TEST(Angles, AgreeWithLibmAndAreExactAtRightAngles) {
  std::mt19937 random(3);
  for (int i = 0; i < 2000; ++i) {
    const double degrees = std::uniform_real_distribution(-800.0, 800.0)(random);
    ASSERT_NEAR(cos_sin(degrees).x, std::cos(degrees * pi / 180), 1e-14);
    ASSERT_NEAR(cos_sin(degrees).y, std::sin(degrees * pi / 180), 1e-14);
  }
  EXPECT_EQ(cos_sin(-90), glm::dvec2(0, -1));
  EXPECT_EQ(cos_sin(900), glm::dvec2(-1, 0));
}

TEST(Shapes, AreClosedAndWoundOutwardWithTheRightVolume) {
  const std::vector<std::pair<std::string, double>> volumes{
      {"box", 1}, {"sphere", pi / 6}, {"cylinder", pi / 4}, {"torus", 2 * pi * pi * 0.375 * 0.125 * 0.125}};
  for (const auto& [shape, volume] : volumes) {
    for (const std::string scale : {"1", "[-1, 1, 1]", "[-1, -1, 1]", "-1"}) {
      const Scene scene = scene_of_object(
          replaced(replaced("shape = 'S'\nscale = K\nsegments = 45", "S", shape), "K", scale));
      EXPECT_NEAR(volume_of(scene), volume, 0.02 * volume) << shape << scale;
      std::set<std::pair<unsigned, unsigned>> edges;
      for (const glm::uvec3& triangle : scene.triangles) {
        for (int k = 0; k < 3; ++k) ASSERT_TRUE(edges.emplace(triangle[k], triangle[(k + 1) % 3]).second);
      }
      for (const auto& [from, to] : edges) ASSERT_TRUE(edges.contains({to, from})) << shape;
    }
  }
}

TEST(Shapes, PlaneIsTheUnitSquareFacingUp) {
  const Scene scene = scene_of_object("shape = 'plane'");
  EXPECT_TRUE(spans(scene, scene.bounds, {-0.5, 0, -0.5}, {0.5, 0, 0.5}));
  ASSERT_EQ(scene.triangles.size(), 2);
  EXPECT_TRUE(is_near(area_of(scene, scene.triangles[0]), {0, 0.5, 0}));
}

TEST(Placement, ScalesThenTurnsAboutXYZThenMoves) {
  // Sides (2, 4, 6) become (2, 6, 4) about X, then (4, 6, 2) about Y.
  const Scene scene =
      scene_of_object("shape = 'box'\nscale = [2, 4, 6]\nrotation = [90, 90, 0]\nposition = [1, 0, 0]");
  EXPECT_TRUE(spans(scene, scene.bounds, {-1, -3, -1}, {3, 3, 1}));
  EXPECT_TRUE(is_near(rotation_from_degrees({90, 0, 0}) * glm::dvec3(0, 1, 0), {0, 0, 1}));
  EXPECT_TRUE(is_near(rotation_from_degrees({0, 90, 0}) * glm::dvec3(0, 0, 1), {1, 0, 0}));
  EXPECT_TRUE(is_near(rotation_from_degrees({0, 90, 90}) * glm::dvec3(0, 0, 1), {0, 1, 0}));
}

TEST(Placement, RepeatsMultiplyAndColoursCycle) {
  const Scene scene = scene_of_object(R"(shape = "box"
position = [3, 0, 0]
color = [[1, 0, 0], "#00ff00"]
repeat = [{ count = 4, turn = [0, 90, 0], about = [1, 0, 0] }, { count = 2, step = [0, 5, 0] }])");
  ASSERT_EQ(scene.parts.size(), 8);
  EXPECT_TRUE(spans(scene, scene.parts[5].bounds, {0.5, 4.5, -2.5}, {1.5, 5.5, -1.5}));
  EXPECT_TRUE(is_near(scene.parts[5].color, {0, 1, 0}));
  EXPECT_EQ(scene.parts[5].first_triangle, 60);
  EXPECT_EQ(scene.parts[5].first_vertex, 40);
}

TEST(Placement, KeepsSmallThingsExactFarFromTheOriginBesideAHugeGround) {
  const Scene scene = parse_scene(R"(
camera = { position = [35000, 35002, 35006], target = [35000, 35000, 35000] }
light = [{ position = [35001, 35004, 35002] }]
object = [{ shape = "box", position = [35000.1234, 35000, 35000], scale = 0.001 },
          { shape = "plane", position = [0, 34999, 0], scale = 1e6 }])",
                                  "s.toml");
  EXPECT_TRUE(spans(scene, scene.parts[0].bounds, {35000.1229, 34999.9995, 34999.9995},
                    {35000.1239, 35000.0005, 35000.0005}));
}

TEST(Placement, AFarLightDoesNotDragTheOriginAway) {
  const Scene scene = parse_scene(
      replaced(camera_and_light, "[1, 4, 2]", "[1e6, 4e6, 0]") + "[[object]]\nshape = 'box'", "s.toml");
  EXPECT_LT(glm::length(scene.origin), 10);
}

}  // namespace
}  // namespace omnishadow
