// The error that a simplified caster is said to have, against shapes where the true one is known.

#include "shadow/simplifier.hpp"

#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>
#include <glm/geometric.hpp>

#include "scene/load.hpp"
#include "shadow/triangle_tree.hpp"

namespace omnishadow {
namespace {

TEST(Simplifier, ASphereStraysByItsDeepestChord) {
  const Scene scene = parse_scene(R"(
    camera = {position = [0, 0, 4], target = [0, 0, 0]}
    light = [{position = [0, 3, 0]}]
    object = [{shape = "sphere", scale = 2, segments = 96}])",
                                  "ball.toml");
  LocalMesh mesh(scene, scene.triangles);
  const auto sag = [&] {
    float least = 1;
    for (std::size_t at = 0; at < mesh.indices.size(); at += 3) {
      const auto corner = [&](std::size_t index) { return mesh.positions[mesh.indices[at + index]]; };
      for (int a = 0; a <= 6; ++a) {
        for (int b = 0; a + b <= 6; ++b)
          least = std::min(
              least,
              glm::length(corner(0) * float(a) + corner(1) * float(b) + corner(2) * float(6 - a - b)) / 6);
      }
    }
    return 1 - least;
  };
  const float at_first = sag();
  int levels = 0;
  simplify_by_halves(mesh, false, [&](float error) {
    ++levels;
    EXPECT_GT(1.1 * error, sag() - at_first) << levels;
    EXPECT_LT(error, 3 * sag()) << levels;
  });
  EXPECT_GE(levels, 5);
}

TEST(Simplifier, ALevelWithoutANarrowPitStraysByItsDepth) {
  // The pit has next to no area, so it hardly shows in the mean error of a collapse.
  constexpr float depth = 0.05F;
  const std::array<float, 9> lines{-3, -2, -1, -1e-4F, 0, 1e-4F, 1, 2, 3};
  Scene plate;
  for (unsigned at = 0; at < 81; ++at) {
    plate.positions.emplace_back(lines[at % 9], at == 40 ? -depth : 0, lines[at / 9]);
    if (at % 9 < 8 && at / 9 < 8)
      plate.triangles.insert(plate.triangles.end(), {{at, at + 9, at + 1}, {at + 1, at + 9, at + 10}});
  }
  LocalMesh mesh(plate, plate.triangles);
  int without = 0;
  simplify_by_halves(mesh, false, [&](float error) {
    if (std::ranges::count(mesh.originals, 40) > 0) return;
    ++without;
    EXPECT_GE(error, depth);
  });
  EXPECT_GT(without, 0);
}

TEST(TriangleTree, GivesUpAmongSliversThatCross) {
  std::vector<glm::vec3> positions;
  std::vector<unsigned> indices;
  for (unsigned sliver = 0; sliver < 1000; ++sliver) {
    const float shift = static_cast<float>(sliver) / 1000;
    positions.insert(positions.end(), {{shift, 0, 0}, {shift + 1e-5F, 0, 0}, {shift + 10, 10, 0}});
    indices.insert(indices.end(), {3 * sliver, 3 * sliver + 1, 3 * sliver + 2});
  }
  const TriangleTree tree(positions, indices);
  EXPECT_NEAR(tree.reach_to(std::array{glm::vec3(0.5, 0, 2)}, 1).value_or(0), 2.1, 0.1);
  std::vector<glm::vec3> points(1000);
  for (int index = 0; index < 1000; ++index) points[index] = {5 + index * 37 % 1000 / 1000.0, 5, 0};
  EXPECT_FALSE(tree.reach_to(points, 1e-4F));
}

}  // namespace
}  // namespace omnishadow
