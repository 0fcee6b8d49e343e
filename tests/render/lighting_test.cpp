// Lights and materials: many lights, cutouts, and the lit frame against one computed here.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <glm/gtc/color_space.hpp>

#include "scene/load.hpp"
#include "shadow/view.hpp"
#include "tests/render/trial.hpp"

namespace omnishadow {
namespace {

std::string light_in_the_yard(int index) {
  return fmt::format("{{position = [{:.3f}, {}, {:.3f}], range = {}}},", 2.2 * std::cos(2.4 * index),
                     1.5 + 0.15 * index, 2.8 * std::sin(2.4 * index), index % 3 == 0 ? 4 : 12);
}

TEST(Lights, EachOfManyScoresAsItDoesAlone) {
  Device device({});
  const std::vector<std::string> specs{"atlas", "atlas-depth:submit=instanced", "cube", "fast"};
  std::map<std::string, std::vector<double>> alone;
  std::string lights;
  for (int count = 1; count <= 13; ++count) {
    Trial single(device, yard(1, 0, light_in_the_yard(count - 1)));
    for (const std::string& spec : specs) alone[spec].push_back(single.score(spec).error);
    lights += light_in_the_yard(count - 1);
    if (count != 3 && count != 4 && count != 8 && count != 13) continue;
    Trial many(device, yard(1, 0, lights));
    for (const std::string& spec : specs) {
      Renderer renderer = many.renderer(spec);
      for (int light = 0; light < count; ++light) {
        EXPECT_NEAR(many.score(renderer.mask(light), light).error, alone[spec][light], 0.0001)
            << spec << ": " << light << " of " << count;
      }
    }
  }
}

TEST(Lights, OneThatReachesNothingInViewCostsNothing) {
  Device device({});
  Trial one(device, yard(1, 0, light_in_the_yard(1)));
  Trial more(device,
             yard(1, 0,
                  light_in_the_yard(1) +
                      "{position = [3.3, 2.4, 4.3], range = 0.3}, {position = [0, 2, -9], range = 2}"));
  for (const char* spec : {"cube", "fast"})
    EXPECT_EQ(one.renderer(spec).frame(), more.renderer(spec).frame()) << spec;
}

TEST(Lights, CastsAndShadowsSwitchShadowsOff) {
  Device device({});
  Scene scene =
      parse_scene(yard(1, 0, light_in_the_yard(1) + "{position = [0, 2, 0], shadows = false}"), "yard.toml");
  const Image all_cast = Trial(device, scene).mask("cube");
  scene.parts[1].casts = false;
  Trial trial(device, scene);
  EXPECT_GT(trial.score(all_cast).acne, 0.003);
  for (const char* spec : {"atlas", "cube", "fast"}) {
    Renderer renderer = trial.renderer(spec);
    EXPECT_LT(trial.score(renderer.mask(0)).acne, 0.0005) << spec;
    EXPECT_EQ(trial.score(renderer.mask(1), 1).error, 0) << spec;
  }
}

TEST(Lights, ACutoutCutsTheViewAndTheShadowAsInTheTruth) {
  Scene scene = parse_scene(R"(
    shadow_size = 512
    camera = {position = [0, 4, 3], target = [0, 0, 0], size = [320, 180]}
    light = [{position = [0.5, 3, 0]}]
    object = [{shape = "plane", scale = 12}, {shape = "plane", position = [0, 1, 0], scale = 2}])",
                            "lattice.toml");
  for (const glm::vec3& position : scene.positions) scene.uvs.emplace_back(position.x, 0.7F * position.z);
  scene.parts[1].cutout = Cutout{std::make_shared<Image>(Image{3, 2, 1, {255, 0, 90, 30, 255, 0}}),
                                 {Wrap::repeat, Wrap::mirror},
                                 0.9F,
                                 0.4F};
  Device device({});
  Trial trial(device, scene);
  scene.parts[1].cutout.reset();
  ASSERT_GT(trial.score(Trial(device, scene).mask("cube")).wrong, 0.03);
  for (const char* spec : {"atlas", "cube", "cube-instanced", "cube-passes:shading=forward", "fast"}) {
    EXPECT_LT(trial.score(spec).wrong, 0.004) << spec;
  }
}

/// The linear colour of the floor at a pixel, by the formula in the manual.
glm::vec3 floor_color(const Trial& trial, int x, int y) {
  const Scene& scene = trial.scene;
  const glm::vec3 ray = ray_from_pixel(scene.camera) * glm::vec3(x + 0.5, y + 0.5, 1);
  const glm::vec3 point =
      scene.camera.position + ray * ((scene.parts[0].bounds.low.y - scene.camera.position.y) / ray.y);
  glm::vec3 light = scene.ambient;
  for (std::size_t index = 0; index < scene.lights.size(); ++index) {
    const Light& source = scene.lights[index];
    const glm::vec3 from_light = point - source.position;
    const float distance = glm::length(from_light);
    glm::vec3 color = source.color * source.intensity * (-from_light.y / distance) *
                      std::max(0.F, 1 - distance * distance / (source.range * source.range));
    if (trial.scorers[index].golden().at(x, y) == visibility::shadowed) color *= 1 - scene.shadow_strength;
    if (source.cookie) {
      const glm::vec3 local = from_light * source.world_from_light;
      const glm::vec3 size = glm::abs(local);
      const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
      const Image& face = (*source.cookie)[2 * axis + (local[axis] < 0 ? 1 : 0)];
      color *= glm::convertSRGBToLinear(glm::vec3(face.bytes[0], face.bytes[1], face.bytes[2]) / 255.F);
    }
    light += color;
  }
  return scene.parts[0].color * light;
}

TEST(Lighting, MatchesTheFormulaForwardAndDeferred) {
  // The floor is there twice, and the caster is above the camera's view.
  Scene scene = parse_scene(R"(
    ambient = 0.08
    shadow_strength = 0.7
    camera = {position = [0, 2, 0.1], target = [0, 0, 0], fov = 100, size = [160, 120]}
    light = [{position = [1, 4, 0], range = 7, color = [1, 0.6, 0.3], intensity = 0.8},
             {position = [-1, 1, 0.5], range = 2, color = [0.1, 0.5, 1]},
             {position = [0, 1.5, -1], range = 9, intensity = 0.5, rotation = [20, 35, 10]}]
    object = [{shape = "plane", scale = 30, color = [0.9, 0.7, 0.5]}, {shape = "plane", scale = 30, color = [0.9, 0.7, 0.5]},
              {shape = "box", position = [0.9, 3, 0], scale = 0.3}])",
                            "lit.toml");
  auto cookie = std::make_shared<Cookie>();
  for (int face = 0; face < 6; ++face) {
    (*cookie)[face] = Image::filled(128, 128, 3);
    for (std::size_t i = 0; i < (*cookie)[face].bytes.size(); ++i)
      (*cookie)[face].bytes[i] = (90 * face + 70 * (i % 3)) % 256;
  }
  scene.lights[2].cookie = cookie;

  Device device({});
  Trial trial(device, scene);
  ASSERT_GT(trial.score("none").error, 0.03);
  for (const char* spec : {"atlas", "cube", "cube:shading=forward", "fast", "fast:shading=forward"}) {
    Renderer renderer = trial.renderer(spec);
    renderer.frame();
    const Image picture = renderer.last_frame();
    int off = 0;
    for (int y = 0; y < picture.height; ++y) {
      for (int x = 0; x < picture.width; ++x) {
        const glm::vec3 drawn(picture.at(x, y, 0), picture.at(x, y, 1), picture.at(x, y, 2));
        const glm::vec3 miss = glm::abs(drawn - 255.F * glm::convertLinearToSRGB(floor_color(trial, x, y)));
        off += std::max({miss.r, miss.g, miss.b}) > 2.5F ? 1 : 0;
      }
    }
    EXPECT_LT(off, picture.width * picture.height / 50)
        << spec;  // Only along shadow edges and cookie borders.
  }
}

TEST(Lighting, IsTheSameAtAnyScaleAndWithAnObjectFarAway) {
  Device device({});
  for (const char* spec : {"cube-passes", "cube-passes:shading=forward", "fast"}) {
    const auto error_of = [&](double scale, double far) {
      return Trial(device, fmt::format(R"(
        camera = {{position = [0, {0}, {0}], target = [0, 0, 0], size = [160, 90]}}
        light = [{{position = [0, {0}, 0], range = {1}}}]
        object = [{{shape = "plane", scale = {1}}}, {{shape = "box", position = [0, {2}, 0], scale = {2}}},
                  {{shape = "box", position = [{3}, 0, 0], scale = {4}}}])",
                                       scale, 4 * scale, scale / 4, far, far / 100))
          .score(spec)
          .error;
    };
    for (const auto& [scale, far] : {std::pair{1e-9, 1e-7}, {1e7, 1e9}, {1.0, 8e9}})
      EXPECT_NEAR(error_of(scale, far), error_of(1, 100), 0.001) << spec << " " << scale;
  }
}

TEST(Phases, RedoEverythingAfterASpoil) {
  Device device({});
  Trial trial(device, yard());
  for (const char* spec : {"atlas", "cube", "cube-passes:shading=forward", "fast"}) {
    Renderer renderer = trial.renderer(spec);
    const Image mask = renderer.mask(0);
    const Image shaded = renderer.shaded();
    renderer.spoil();
    EXPECT_GT(trial.score(renderer.mask(0)).acne, 0.1) << spec;
    renderer.spoil();
    renderer.shadow_pass();
    renderer.sampling();
    EXPECT_EQ(renderer.last_mask(), mask) << spec;
    renderer.spoil();
    renderer.frame();
    EXPECT_EQ(renderer.last_frame(), shaded) << spec;
  }
}

TEST(Phases, CountTheirWork) {
  Device device({});
  Trial trial(device, yard());
  const std::uint64_t triangles = trial.scene.triangles.size();
  const std::uint64_t texels = 6 * 256 * 256;
  EXPECT_EQ(trial.renderer("cube-passes:cull=none").shadow_pass(),
            (Counters{6, 6, 6 * triangles, 4 * texels, 0, 4 * texels}));
  EXPECT_EQ(trial.renderer("cube:cull=none,depth=d16").shadow_pass(),
            (Counters{1, 1, triangles, 2 * texels, 0, 2 * texels}));
  EXPECT_EQ(trial.renderer("atlas:cull=none,gutter=0").shadow_pass(),
            (Counters{1, 6, 6 * triangles, 8 * texels, 0, 4 * texels}));
  EXPECT_EQ(trial.renderer("cube-linear:filter=pcf3").sampling(), (Counters{1, 1, 1, 320 * 180, 36, 0}));
  EXPECT_EQ(trial.renderer("none").shadow_pass(), Counters{});
}

}  // namespace
}  // namespace omnishadow
