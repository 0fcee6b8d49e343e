// Automatic bias: no acne and no detached shadow at the same settings, at any scale.

#include <numeric>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "shadow/view.hpp"
#include "tests/render/trial.hpp"

namespace omnishadow {
namespace {

const std::string empty_room = R"(
  camera = {position = [3.4, 2.1, 4.3], target = [-1, 1.4, -2], fov = 80, size = [480, 270]}
  light = [{position = [0.4, 1.3, -0.2]}]
  object = [{shape = "box", position = [0, 2, 0], scale = [8, 4, 10]}])";

/// Seen from above: the foot of a slab at x = 3, lit from one side, with its shadow on the other.
const std::string slab_on_a_floor = R"(
  camera = {position = [3.2, 1, 0], target = [3.2, 0, 0], up = [0, 0, -1], fov = 20, size = [480, 270]}
  light = [{position = [0, 1.5, 0.1]}]
  object = [{shape = "plane", scale = 12}, {shape = "box", position = [2.99, 0.25, 0], scale = [0.02, 0.5, 2]}])";

class ForEachFilter : public testing::TestWithParam<std::pair<const char*, float>> {};

TEST_P(ForEachFilter, AnEmptyRoomHasNoAcneWhileABoxKeepsItsShadow) {
  const auto [filter, width] = GetParam();
  Device device({});
  Trial room(device, empty_room);
  Trial slab(device, slab_on_a_floor);
  const glm::mat3 rays = ray_from_pixel(slab.scene.camera);
  for (const char* preset :
       {"atlas", "atlas-depth", "cube-passes", "cube-linear", "fast", "cube-passes:plane=on,depth=log16"}) {
    for (const int size : {256, 512, 1024, 2048}) {
      const std::string spec = with_key(with_key(preset, "filter", filter), "size", std::to_string(size));
      EXPECT_LE(room.score(spec).acne, 0.0002) << spec;

      // On the +X face the floor's slope is 1.5 / x, so near the foot a texel spans x^2 / 1.5 * 2 / size of
      // it.
      const float allowed = 2 * width * 3 * 3 / 1.5F * 2 / static_cast<float>(size);
      const Image mask = slab.mask(spec);
      int checked = 0;
      for (int x = 0; x < mask.width; ++x) {
        const float from_foot = 0.2F + (rays * glm::vec3(x + 0.5, 135, 1)).x;
        if (from_foot < allowed) continue;
        ++checked;
        ASSERT_EQ(mask.at(x, 135), 0) << spec << " leaks " << from_foot << " from the foot";
      }
      EXPECT_TRUE(checked > 0 || allowed > 0.5F) << spec;
    }
  }
}

// Each with its width in texels.
INSTANTIATE_TEST_SUITE_P(Bias, ForEachFilter,
                         testing::Values(std::pair{"hard", 1.F}, std::pair{"bilinear", 2.F},
                                         std::pair{"pcf3", 4.F}, std::pair{"disc5", 7.F}),
                         [](const auto& test) { return test.param.first; });

TEST(Bias, ThePlanesBiasLeavesAShadowWhereItIs) {
  // The floor meets the light at about 22 degrees, and casts too. The shelf's far edge throws a shadow that
  // is aslant on the map, so that its steps average out.
  Device device({});
  Trial trial(device, R"(
    camera = {position = [4, 1, 0], target = [4, 0, 0], up = [0, 0, -1], fov = 40, size = [320, 180]}
    light = [{position = [0, 1.6, 0]}]
    object = [{shape = "plane", scale = 12}, {shape = "plane", position = [1.5, 0.8, 0], rotation = [0, 20, 0]}])");
  const Image& golden = trial.scorers[0].golden();
  const auto texels_lost = [&](const std::string& spec) {
    const Image mask = trial.mask(spec);
    const double pixels = std::transform_reduce(mask.bytes.begin(), mask.bytes.end(), golden.bytes.begin(), 0,
                                                std::plus(), std::minus()) /
                          255.0;
    const double pixel = glm::length(ray_from_pixel(trial.scene.camera)[0]);
    return pixels / golden.height * pixel / (4 * 4 / 1.6 / 512);
  };
  for (const std::string preset : {"atlas-depth", "cube-passes", "cube-linear"}) {
    EXPECT_NEAR(texels_lost(preset), 0.3, 0.07) << preset;  // Its normal offset.
    EXPECT_NEAR(texels_lost(preset + ":plane=on"), 0, 0.07) << preset;
  }
}

TEST(Bias, AGrazingLightDoesNotPassAWall) {
  Device device({});
  for (int step = 0; step < 8; ++step) {
    Trial trial(device, fmt::format(R"(
      camera = {{position = [0.6, 1, 0], target = [0.6, 0, 0], up = [0, 0, -1], fov = 34, size = [160, 90]}}
      light = [{{position = [-10, {}, 0]}}]
      object = [{{shape = "plane", scale = 40}}, {{shape = "box", position = [0, 1, 0], scale = [0.1, 2, 3]}}])",
                                    0.15 + 0.1 * step));
    ASSERT_EQ(trial.score("none").error, 1);
    EXPECT_LE(trial.score("fast").error, trial.score("cube-passes").error + 0.01) << step;
  }
}

TEST(Bias, WithoutAGutterAWideFilterShowsSeams) {
  Device device({});
  Trial room(device, empty_room);
  EXPECT_EQ(room.score("atlas-depth:size=256,filter=disc5").seam, 0);
  const Scores bare = room.score("atlas-depth:size=256,filter=disc5,gutter=0");
  EXPECT_GT(bare.seam, 0.001);
  EXPECT_GT(bare.seam, 0.9 * bare.acne);
}

TEST(Bias, EachKindCuresAcneWhenPositive) {
  Device device({});
  Trial room(device, empty_room);
  for (const auto& [preset, cures] : std::map<std::string, std::vector<std::pair<const char*, const char*>>>{
           {"atlas", {{"bias", "0.1"}, {"slope", "2"}, {"normal", "2"}}},
           {"cube-passes:depth=d16", {{"bias", "0.1"}, {"normal", "2"}, {"offset", "2000"}}}}) {
    std::string bare = preset;
    for (const char* key : {"bias", "offset", "slope", "normal"}) bare = with_key(bare, key, "0");
    const double acne = room.score(bare).acne;
    EXPECT_GT(acne, 0.1) << bare;
    for (const auto& [key, value] : cures)
      EXPECT_LT(room.score(with_key(bare, key, value)).acne, acne / 50) << bare << " " << key;
  }
}

TEST(Bias, ScaleAndDistanceFromTheOriginDoNotMatter) {
  Device device({});
  Trial original(device, yard());
  for (const auto& [scale, shift] : {std::pair{0.001, 0.0}, {1000.0, 0.0}, {1.0, 35000.0}}) {
    Trial moved(device, yard(scale, shift));
    for (const Preset& preset : presets()) {
      EXPECT_NEAR(moved.score(preset.name).error, original.score(preset.name).error, 0.0002)
          << preset.name << " x" << scale << " +" << shift;
    }
  }
}

TEST(Bias, ACasterBesideTheLightStillCasts) {
  Device device({});
  Trial trial(device, R"(
    camera = {position = [0, 6, 6], target = [0, 0, 0], size = [160, 90]}
    light = [{position = [0, 2, 0]}]
    object = [{shape = "plane", scale = 12}, {shape = "plane", position = [0.002, 1.998, 0], scale = 0.003}])");
  ASSERT_GT(trial.score("none").leak, 0.03);
  for (const char* spec : {"atlas", "cube", "atlas-depth", "fast"}) {
    const Scores scores = trial.score(spec);
    EXPECT_LT(scores.leak + scores.acne, 0.0002) << spec;
  }
  EXPECT_GT(trial.score("cube:near=0.5").leak, 0.03);
}

}  // namespace
}  // namespace omnishadow
