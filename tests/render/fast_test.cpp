// The parts of `fast` may only leave out work that cannot be seen, whatever the light, camera and meshes.

#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "scene/load.hpp"
#include "tests/base/support.hpp"
#include "tests/render/trial.hpp"

namespace omnishadow {
namespace {

/// A room of tumbled shapes, some mirrored, with the light and the camera anywhere among them. Odd seeds turn
/// the room off the axes.
Scene jumble(unsigned seed) {
  std::mt19937 random(seed);
  const auto three = [&](double least, double most) {
    std::uniform_real_distribution<double> any(least, most);
    const std::array values{any(random), any(random), any(random)};
    return fmt::format("[{:.3f}]", fmt::join(values, ", "));
  };
  std::string text = "shadow_size = 256\n[camera]\nsize = [250, 150]\nfov = 85\nposition = " + three(-4, 4);
  text += "\ntarget = " + three(-1, 1);
  text += "\n[[light]]\nposition = " + three(-3, 3);
  text += "\n[[object]]\nshape = 'box'\nscale = 14\nrotation = " + three(0, seed % 2 * 90);
  for (int index = 0; index < 25; ++index) {
    text +=
        fmt::format("\n[[object]]\nshape = '{}'\nposition = {}",
                    std::array{"box", "sphere", "torus", "cylinder", "plane"}[index % 5], three(-4.5, 4.5));
    text += "\nrotation = " + three(0, index < 10 ? 0 : 360);
    text += "\nscale = " + (index % 3 == 0 ? three(-2.5, -0.2) : three(0.1, 3));
  }
  Scene scene = parse_scene(text, "jumble.toml");

  // Real meshes have holes, and patches that are wound the wrong way.
  for (std::size_t index = 1; index < scene.parts.size(); index += 2) {
    const Part& part = scene.parts[index];
    const auto start = static_cast<std::uint32_t>(random() % part.triangle_count);
    for (std::uint32_t i = start; i < std::min(part.triangle_count, start + 1 + part.triangle_count / 5);
         ++i) {
      glm::uvec3& corners = scene.triangles[part.first_triangle + i];
      corners = index % 4 == 1 ? glm::uvec3(corners.x) : glm::uvec3(corners.x, corners.z, corners.y);
    }
  }
  return scene;
}

/// Runs `check` on so many jumbles, less those whose camera is shut in and sees nothing lit.
void for_each_jumble(Device& device, unsigned count, const std::function<void(Trial&)>& check) {
  unsigned checked = 0;
  for (unsigned seed = 0; seed < count; ++seed) {
    std::optional<Trial> trial;
    if (refuses([&] { trial.emplace(device, jumble(seed)); }, "no pixel is judged")) continue;
    SCOPED_TRACE(seed);
    check(trial.value());
    ++checked;
  }
  EXPECT_GT(checked, count * 3 / 4);
}

TEST(Fast, CullingAndCroppingLeaveThePictureAlone) {
  Device device({.api = "gles3.0"});
  for_each_jumble(device, 20, [](Trial& trial) {
    const Image expected = trial.mask("atlas-depth:cull=none");
    for (const char* spec :
         {"atlas-depth:cull=clusters", "atlas-depth:cull=triangles", "atlas-depth:fit=crop",
          "atlas-depth:facing=front", "atlas-depth:receivers=visible", "atlas-depth:receivers=shadowed",
          "atlas-depth:occlusion=on", "atlas-depth:depth=auto", "fast:fit=crop,simplify=0"}) {
      EXPECT_LE(trial.differences(expected, trial.mask(spec), 128), 12) << spec;
    }
  });
}

TEST(Fast, KeepsTheErrorOfSixPassesWithAFractionOfTheirWork) {
  Device device({});
  Counters ours;
  Counters theirs;
  for_each_jumble(device, 30, [&](Trial& trial) {
    EXPECT_LT(trial.score("fast").error, 1.05 * trial.score("cube-passes").error + 0.0002);
    for (const auto& [spec, sum] : {std::pair{"fast", &ours}, {"cube-passes", &theirs}}) {
      const Counters work = trial.renderer(spec).shadow_pass();
      sum->triangles += work.triangles;
      sum->attachment_bytes += work.attachment_bytes;
    }
  });
  EXPECT_LT(5 * ours.triangles, theirs.triangles);
  EXPECT_LT(2 * ours.attachment_bytes, theirs.attachment_bytes);
}

TEST(Fast, ALightInsideAClosedMeshIsShutIn) {
  Device device({});
  for (const char* shape : {"box", "sphere", "cylinder"}) {
    Trial trial(device, fmt::format(R"(
      camera = {{position = [0, 6, 6], target = [0, 0, 0], size = [160, 90]}}
      light = [{{position = [0, 2, 0]}}]
      object = [{{shape = "plane", scale = 12}}, {{shape = "{}", position = [0.1, 2, 0]}}])",
                                    shape));
    EXPECT_EQ(trial.score("none").error, 1) << shape;
    EXPECT_EQ(trial.score("fast").error, 0) << shape;
  }
}

TEST(Fast, TakesSixteenBitsOnlyWhereTheyAreEnough) {
  Device device({});
  for (const auto& [gap, format] : {std::pair{1.0, "d16"}, {0.001, "d24"}}) {
    Trial trial(device, fmt::format(R"(
      camera = {{position = [0, 6, 6], target = [0, 0, 0], size = [160, 90]}}
      light = [{{position = [0, 2, 0]}}]
      object = [{{shape = "plane", scale = 12}}, {{shape = "plane", position = [0, {}, 0], scale = {}}}])",
                                    2 - gap, gap));
    EXPECT_EQ(trial.renderer("fast").shadow_pass(),
              trial.renderer(with_key("fast", "depth", format)).shadow_pass());
  }
}

}  // namespace
}  // namespace omnishadow
