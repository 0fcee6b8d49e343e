// The CPU's rasteriser, against rays cast in doubles, on each instruction set that this machine has.

#include "shadow/raster.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <thread>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <glm/geometric.hpp>

#include "scene/load.hpp"
#include "tests/shadow/instruction_sets.hpp"

namespace omnishadow {
namespace {

constexpr int deepest = 65535;

/// All of a scene's triangles, drawn to six faces that lie in one column.
struct SixFaces {
  SixFaces(const Scene& scene, const FacePlan& shape, float near, DepthBias bias = {},
           Depth format = Depth::d16)
      : face(shape), texels(6 * shape.tile.area(), -1) {
    FramePlan frame{.depth = format, .lights = {{.page = 0, .near = near}}, .triangles = scene.triangles};
    frame.lights[0].draws = {{0, static_cast<std::uint32_t>(scene.triangles.size()), 0b111111}};
    for (int index = 0; index < 6; ++index)
      (frame.lights[0].faces[index] = face).tile.origin = {0, index * face.tile.size.y};
    rasterise(
        scene, frame, bias,
        [&, caller = std::this_thread::get_id()](int, const Rect& area, DepthRows band) {
          EXPECT_EQ(std::this_thread::get_id(), caller);
          const auto part = std::span(texels).subspan(area.origin.y * area.size.x, area.area());
          EXPECT_EQ(std::ranges::count(part, -1), area.area());
          for (int row = 0; row < area.size.y; ++row)
            std::copy_n(band.at({0, row}), area.size.x, &part[row * area.size.x]);
        },
        [](int, int, const Canvas&, DepthRows) {});
    EXPECT_EQ(std::ranges::count(texels, -1), 0);
  }

  int at(int index, int x, int y) const {
    return texels[(index * face.tile.size.y + y) * face.tile.size.x + x];
  }

  /// The world's direction, at depth 1, of a place on a tile.
  glm::dvec3 ray(int index, glm::dvec2 place) const {
    return glm::dvec3(glm::dvec2(face.corner) + place / static_cast<double>(face.density), 1) *
           glm::dmat3(face_from_world(Storage::atlas, index));
  }

  FacePlan face;
  std::vector<int> texels;
};

double level_of(double depth_over_near, Depth format) {
  if (format == Depth::d16) return deepest * (1 - 1 / depth_over_near);
  int exponent = 0;
  const double fraction = std::frexp(1 / depth_over_near, &exponent);  // From 0.5 to 1.
  return 2048 * (2 - exponent - 2 * fraction);
}

/// The level that the nearest triangle along a ray from the light should leave (Moller and Trumbore).
double traced_level(const Scene& scene, glm::dvec3 ray, double near, Depth format) {
  double level = deepest;
  for (const glm::uvec3& triangle : scene.triangles) {
    const glm::dvec3 corner(scene.positions[triangle.x]);
    const glm::dvec3 first = glm::dvec3(scene.positions[triangle.y]) - corner;
    const glm::dvec3 second = glm::dvec3(scene.positions[triangle.z]) - corner;
    const glm::dvec3 to_light = glm::dvec3(scene.lights[0].position) - corner;
    const glm::dvec3 p = glm::cross(ray, second);
    const glm::dvec3 q = glm::cross(to_light, first);
    const glm::dvec3 hit =
        glm::dvec3(glm::dot(to_light, p), glm::dot(ray, q), glm::dot(second, q)) / glm::dot(first, p);
    if (hit.x >= 0 && hit.y >= 0 && hit.x + hit.y <= 1 && hit.z > 0)
      level = std::min(level, std::max(0.0, level_of(hit.z / near, format)));
  }
  return level;
}

/// Specks, slivers, triangles that run behind the light, and some with no area.
Scene scattered(unsigned seed, float scale) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> any(-scale, scale);
  const auto point = [&] {
    const std::array values{any(random), any(random), any(random)};
    return glm::vec3(values[0], values[1], values[2]);
  };
  Scene scene;
  scene.lights.push_back({.position = 0.1F * point()});
  for (unsigned index = 0; index < 45; ++index) {
    const glm::vec3 corner = point();
    const glm::vec3 side = point() * std::array{0.03F, 0.3F, 1.5F}[index % 3];
    const glm::vec3 across = point() * (index % 5 == 0 ? 0.002F : index % 7 == 0 ? 0 : 0.3F);
    scene.positions.insert(scene.positions.end(), {corner, corner + side, corner + 0.5F * side + across});
    scene.triangles.emplace_back(3 * index, 3 * index + 1, 3 * index + 2);
  }
  return scene;
}

TEST(Raster, LeavesTheDepthThatARayMeets) {
  // A crop of an odd size, of more rows than a band.
  const FacePlan crop{{.size = {37, 71}}, {-0.5F, -1.025F}, 40};
  for (unsigned seed = 0; seed < 6; ++seed) {
    const float scale = std::array{1e-6F, 1.F, 1e9F}[seed % 3];
    const Depth format = seed % 2 == 0 ? Depth::d16 : Depth::log16;
    const float near = (seed == 1 ? 1e-8F : 0.15F) * scale;
    const Scene scene = scattered(seed, scale);
    const SixFaces drawn(scene, crop, near, {}, format);
    int wrong = 0;
    for (int texel = 0; texel < std::ssize(drawn.texels); ++texel) {
      const glm::ivec2 size = crop.tile.size;
      const glm::dvec2 centre = glm::dvec2(texel % size.x, texel / size.x % size.y) + 0.5;
      // Anything that is seen within a thousandth of a texel will do.
      std::vector<double> levels;
      for (const glm::dvec2 aside : {glm::dvec2(0, 0), {-1, -1}, {-1, 1}, {1, -1}, {1, 1}})
        levels.push_back(
            traced_level(scene, drawn.ray(texel / (size.x * size.y), centre + 0.001 * aside), near, format));
      const auto [least, most] = std::ranges::minmax(levels);
      wrong += drawn.texels[texel] < least - 0.6 || drawn.texels[texel] > most + 0.6 ? 1 : 0;
    }
    EXPECT_EQ(wrong, 0) << seed;
    EXPECT_GT(std::ssize(drawn.texels) - std::ranges::count(drawn.texels, deepest), 500) << seed;
    for_each_instruction_set(
        [&] { EXPECT_EQ(SixFaces(scene, crop, near, {}, format).texels, drawn.texels) << seed; });
  }
}

TEST(Raster, LeavesNoCrackInAClosedMesh) {
  // At the box's centre, its diagonals run through texel centres; with an odd size, so does the equator.
  for (const std::string shape : {"'box'", "'sphere', segments = 200", "'cylinder', segments = 500"}) {
    for (const std::string light : {"[0, 0, 0]", "[0.31, -0.27, 0.113]"}) {
      const Scene scene = parse_scene(fmt::format(R"(
        camera = {{position = [0, 0, 4], target = [0, 0, 0]}}
        light = [{{position = {}}}]
        object = [{{scale = 2, shape = {}}}])",
                                                  light, shape),
                                      "closed.toml");
      for (const int size : {255, 512})
        EXPECT_EQ(std::ranges::count(SixFaces(scene, whole_face(size, 2), 0.1F).texels, deepest), 0)
            << shape << light;
    }
  }
}

TEST(Raster, BiasesAsGlPolygonOffsetDoes) {
  // On the +X face, a floor 1 below the light holds 1 - near * t, which falls by near / density for each row.
  Scene floor{.positions = {{0, -1, 50}, {0, -1, -50}, {100, -1, 0}}, .triangles = {{0, 1, 2}}};
  floor.lights.push_back({.position = {}});
  const double step = deepest * 0.5 / 32;
  const SixFaces drawn(floor, whole_face(64, 0), 0.5F, {.slope = 2, .units = 7});
  EXPECT_NEAR(drawn.at(0, 20, 50), deepest - 18.5 * step + 2 * step + 7, 0.6);
  EXPECT_EQ(drawn.at(0, 20, 33), deepest);  // Pushed past the far plane.
  const SixFaces logged(floor, whole_face(64, 0), 0.5F, {.slope = 2, .units = 7}, Depth::log16);
  EXPECT_NEAR(logged.at(0, 20, 50), level_of(32 / 0.5 / 16.5, Depth::log16) + 7, 0.6);
  EXPECT_EQ(logged.at(0, 20, 33), deepest);
}

}  // namespace
}  // namespace omnishadow
