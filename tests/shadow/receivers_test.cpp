// What the planner learns from the G-buffer, and which receivers it spares the lookup.

#include "shadow/receivers.hpp"

#include <bit>
#include <random>

#include <gtest/gtest.h>
#include <glm/gtx/intersect.hpp>

#include "shadow/umbrae.hpp"
#include "shadow/view.hpp"
#include "tests/shadow/instruction_sets.hpp"

namespace omnishadow {
namespace {

/// A wall that lies along no axis, with one pixel of the first cell a hundredth nearer.
struct SlantedWall {
  SlantedWall() {
    const auto read = [&](glm::ivec2 rows, std::span<glm::uvec2> texels, int row_length) {
      for (int at = 0; at < rows.y * row_length; ++at) {
        const float depth = -point(at % row_length, rows.x + at / row_length).z;
        texels[at] = {std::bit_cast<unsigned>(depth) >> 5U << 9U, 1};
      }
    };
    Sight sight;
    find_receivers(camera, 0.5F, read, sight);
    receivers = sight.receivers;
  }

  /// From the camera.
  glm::vec3 point(int x, int y) const {
    const glm::vec3 ray = ray_from_pixel(camera) * glm::vec3(x + 0.5, y + 0.5, 1);
    return ray * (x == 5 && y == 9 ? -2.97F : -3.F) / glm::dot(normal, ray);
  }

  Camera camera{.position = {1, 2, 3}, .fov = 40, .size = {96, 64}};
  glm::vec3 normal = glm::normalize(glm::vec3(0.3, 0.5, 0.8));
  std::vector<Receiver> receivers;
};

TEST(Receivers, AFlatCellHasItsPlanesNormalAndEachHullHoldsItsPixels) {
  for_each_instruction_set([] {
    const SlantedWall wall;
    ASSERT_EQ(wall.receivers.size(), 24U);
    for (const Receiver& receiver : wall.receivers) {
      if (receiver.cell == 0) {
        EXPECT_EQ(receiver.normal, glm::vec3(0));
      } else {
        EXPECT_LT(glm::distance(glm::normalize(receiver.normal), wall.normal), 1e-3) << receiver.cell;
        EXPECT_LT(glm::length(wall.normal * receiver.hull.axes), 1e-4) << receiver.cell;
      }
      for (const glm::vec3 way : {wall.normal, -wall.normal, {1, 0, 0}, {0, -1, 0}, {-0.6F, 0.8F, 0}}) {
        float farthest = -1e9;
        for (int at = 0; at < 256; ++at) {
          const glm::vec3 point =
              wall.point(receiver.cell % 6 * 16 + at % 16, receiver.cell / 6 * 16 + at / 16);
          farthest = std::max(farthest, glm::dot(way, wall.camera.position + point - receiver.hull.centre));
        }
        const float reach = glm::dot(glm::abs(way * receiver.hull.axes), glm::vec3(1));
        EXPECT_GT(reach + receiver.noise, farthest) << receiver.cell;
      }
    }
  });
}

/// Whether a triangle, given from a light at the wall's camera, is said to shade each of the wall's cells.
std::vector<bool> touched(const SlantedWall& wall, const std::array<glm::vec3, 3>& corners) {
  constexpr int minus_z = 5;
  const Light light{.position = wall.camera.position, .range = 100};
  std::vector<Shade> cells(wall.receivers.size());
  FaceReceivers face;
  gather_receivers(find_reached(wall.receivers, light, cells), light, minus_z, {}, face);

  const glm::mat3 space = face_from_world(Storage::cube, minus_z);
  Umbrae umbrae;
  umbrae.reset(whole_face(1024, 2), space, 2);
  umbrae.add(weights_of({space * corners[0], space * corners[1], space * corners[2]}).value(),
             {0, 0, 1028, 1028});
  std::vector<bool> flags(cells.size());
  for (const FaceReceiver& receiver : face.items)
    flags[receiver.cell] = umbrae.touch(receiver, light.position);
  return flags;
}

TEST(Receivers, ASlantedWallDoesNotShadeItself) {
  const SlantedWall wall;
  const std::vector<bool> flags =
      touched(wall, {wall.point(-20, -20), wall.point(300, -20), wall.point(-20, 300)});
  EXPECT_EQ(std::count(flags.begin() + 1, flags.end(), true), 0);
}

TEST(Receivers, EveryCellThatARayFindsShadedIsTouchedAndFewOthersAre) {
  const SlantedWall wall;
  std::mt19937 random(4);
  std::uniform_real_distribution<float> any(-1, 1);
  std::array<std::ptrdiff_t, 2> counts{};  // By rays, and by the test.
  for (int trial = 0; trial < 100; ++trial) {
    std::array<glm::vec3, 3> corners{};
    for (glm::vec3& corner : corners) corner = glm::vec3{any(random), any(random), any(random) - 0.8F} * 2.5F;
    std::vector<bool> shaded(wall.receivers.size());
    for (int at = 0; at < 96 * 64; ++at) {
      glm::vec2 place;
      float share = 0;
      if (glm::intersectRayTriangle({}, wall.point(at % 96, at / 96), corners[0], corners[1], corners[2],
                                    place, share) &&
          share > 0 && share < 0.999F)
        shaded[at / 96 / 16 * 6 + at % 96 / 16] = true;
    }
    const std::vector<bool> flags = touched(wall, corners);
    for (std::size_t cell = 0; cell < flags.size(); ++cell) EXPECT_GE(flags[cell], shaded[cell]) << trial;
    for_each_instruction_set([&] { EXPECT_EQ(touched(wall, corners), flags) << trial; });
    counts[0] += std::ranges::count(shaded, true);
    counts[1] += std::ranges::count(flags, true);
  }
  EXPECT_GT(counts[0], 300);
  EXPECT_LT(counts[1], counts[0] * 5 / 4);
}

}  // namespace
}  // namespace omnishadow
