// The parts of `fast` may only leave out work that cannot be seen, whatever the light, camera and meshes.

#include <unistd.h>

#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/files.hpp"
#include "scene/load.hpp"
#include "tests/base/support.hpp"
#include "tests/render/trial.hpp"
#include "tests/shadow/instruction_sets.hpp"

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
          "atlas-depth:occlusion=on", "atlas-depth:depth=auto", "atlas-depth:depth=auto,raster=cpu",
          "atlas-depth:depth=log16", "fast:fit=crop,simplify=0,plane=off"}) {
      EXPECT_LE(trial.differences(expected, trial.mask(spec), 128), 12) << spec;
    }
    const Image leaning = trial.mask("atlas-depth:cull=none,plane=on");
    for (const char* spec : {"fast:fit=crop,simplify=0", "fast:fit=crop,simplify=0,raster=gl"})
      EXPECT_LE(trial.differences(leaning, trial.mask(spec), 128), 12) << spec;
  });
}

TEST(Fast, ReadsNoTexelThatThisFrameDidNotWrite) {
  Device device({});
  for_each_jumble(device, 12, [](Trial& trial) {
    // Spoilt maps shadow everything, and a lookup that skipped nothing would meet none of them.
    Renderer whole = trial.renderer("fast:fit=none,receivers=visible");
    Renderer fitted = trial.renderer("fast:fit=crop");
    fitted.frame();
    fitted.spoil();
    fitted.frame();
    const Image picture = fitted.last_frame();
    whole.frame();
    const Image expected = whole.last_frame();
    int darker = 0;
    for (std::size_t at = 0; at < picture.bytes.size(); at += 3)
      darker += picture.bytes[at] + 20 < expected.bytes[at] ? 1 : 0;
    EXPECT_LE(darker, 1);
  });
}

TEST(Fast, ProbesSpareLookupsAndLeaveTheMaskAndTheFrameAlone) {
  Device device({});
  int spared = 0;
  for (unsigned seed = 0; seed < 18; ++seed) {
    Scene scene = jumble(seed);
    scene.camera.size = {500, 300};
    scene.shadow_strength = seed % 4 == 0 ? 0.6F : 1;
    scene.lights[0].range = seed % 2 == 0 ? 9 : 30;
    if (seed >= 9) scene.lights.push_back({.position = {1, 5, 2}, .range = seed % 2 == 0 ? 12.F : 5.F});
    std::optional<Trial> trial;
    if (refuses([&] { trial.emplace(device, std::move(scene)); }, "no pixel is judged")) continue;
    const char* keys =
        std::array{"depth=log16", "depth=d16,filter=hard", "plane=off,bias=0.05,fit=none"}[seed % 3];
    const auto drawn = [&](const char* probe) {
      Renderer renderer = trial.value().renderer(fmt::format("fast:{},probe={}", keys, probe));
      renderer.spoil();
      const Counters work = renderer.frame();
      return std::tuple(work, renderer.last_frame(), renderer.mask(0));
    };
    const auto [work, frame, mask] = drawn("on");
    const auto [expected_work, expected_frame, expected_mask] = drawn("off");
    spared += work == expected_work ? 0 : 1;
    int changed = 0;
    for (std::size_t at = 0; at < frame.bytes.size(); at += 3)
      changed += std::abs(expected_frame.bytes[at] - frame.bytes[at]) > 10 ? 1 : 0;
    EXPECT_EQ(changed, 0) << seed;
    // A probe leaves out the normal offset, which can bring a pixel into the fringe of a shadow.
    EXPECT_EQ(trial.value().differences(expected_mask, mask, 32), 0) << seed;
    // No score covers the back of a sheet, which nothing shadows, yet it must stay dark.
    EXPECT_TRUE(std::ranges::equal(mask.bytes, expected_mask.bytes, [](int on, int off) {
      return on <= off + 32;
    })) << seed;
  }
  EXPECT_GE(spared, 14);
}

TEST(Fast, IsTheSameOnEachInstructionSet) {
  Device device({});
  for_each_jumble(device, 5, [](Trial& trial) {
    Renderer renderer = trial.renderer("fast");
    const Counters work = renderer.shadow_pass();
    const Image map = renderer.shadow_map();
    for_each_instruction_set([&] {
      EXPECT_EQ(renderer.shadow_pass(), work);
      EXPECT_EQ(renderer.shadow_map(), map);
    });
  });
}

TEST(Fast, DrawsOnTheCpuOnlyWhereThatDoesWhatWasAsked) {
  Device device({});
  ASSERT_TRUE(device.context().info().software);
  Trial trial(device, yard());
  const auto draws = [&](const std::string& spec) { return trial.renderer(spec).shadow_pass().draws; };
  EXPECT_EQ(draws("fast"), 0);
  for (const char* keys : {"raster=gl", "near=0.5", "depth=d24", "submit=instanced"})
    EXPECT_GT(draws(std::string("fast:") + keys), 0) << keys;

  const std::filesystem::path copy =
      std::filesystem::path(testing::TempDir()) / fmt::format("casters-{}", getpid());
  for (const auto& [file, on_gl] :
       {std::pair{"lighting.frag", false}, {"caster/project.glsl", true}, {"depth/native.glsl", true}}) {
    const std::filesystem::path folder = copy / std::filesystem::path(file).stem();
    create_directories(folder);
    std::filesystem::copy(OMNISHADOW_SOURCE_DIR "/shaders", folder, std::filesystem::copy_options::recursive);
    write_file(folder / file, read_file(folder / file) + "// Edited.\n");
    EXPECT_EQ(draws("fast:shaders=" + folder.string()) > 0, on_gl) << file;
    EXPECT_EQ(
        static_cast<bool>(refuses([&] { draws("fast:raster=cpu,shaders=" + folder.string()); }, "caster/")),
        on_gl);
  }
  remove_all(copy);
}

TEST(Fast, KeepsTheErrorOfSixPassesWithAFractionOfTheirWork) {
  Device device({});
  Counters ours;
  Counters theirs;
  double excess = 0;
  for_each_jumble(device, 30, [&](Trial& trial) {
    const double error = trial.score("fast").error;
    const double baseline = trial.score("cube-passes").error;
    EXPECT_LT(error, 1.05 * baseline + 0.0002);
    excess += error - baseline;
    for (const auto& [spec, sum] : {std::pair{"fast", &ours}, {"cube-passes", &theirs}}) {
      const Counters work = trial.renderer(spec).shadow_pass();
      sum->triangles += work.triangles;
      sum->attachment_bytes += work.attachment_bytes;
    }
  });
  EXPECT_LT(excess, 0);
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

TEST(Fast, ALightOnAClosedMeshDoesNotShineThroughIt) {
  Device device({});
  for (const char* place : {"[0.2, 3, 0.1]", "[1, 2.4, 0.3]", "[1, 3, 0]", "[1, 3, 1]"}) {
    Trial trial(device, fmt::format(R"(
      camera = {{position = [-3, 6, -6], target = [0, 0, 0], size = [160, 90]}}
      light = [{{position = {}}}]
      object = [{{shape = "plane", scale = 12}}, {{shape = "box", position = [0, 2, 0], scale = 2}}])",
                                    place));
    ASSERT_GT(trial.score("none").error, 0.2) << place;
    EXPECT_LT(trial.score("fast").error, trial.score("cube-passes").error + 0.001) << place;
  }
}

TEST(Fast, ASheetThatTheLightLiesOnHidesNothing) {
  Device device({});
  for (const char* height : {"0", "1e-7", "-1e-7"}) {
    Trial trial(device, fmt::format(R"(
      camera = {{position = [4, 3, 6], target = [0, 0, 0], size = [160, 90]}}
      light = [{{position = [0, {}, 0]}}]
      object = [{{shape = "plane", scale = 2, rotation = [33, 0, 0]}}, {{shape = "box", scale = 20}},
                {{shape = "sphere", position = [-2, -1, -2]}}])",
                                    height));
    for (const char* spec : {"fast", "fast:raster=gl"})
      EXPECT_LT(trial.score(spec).error, 0.002) << height << spec;
  }
}

TEST(Fast, CropsAllowForAFarCamerasCoarsePositions) {
  Device device({});
  Trial trial(device, R"(
    camera = {position = [2400, 3900, 6000], target = [0.3, 0.1, 0], fov = 0.028, size = [320, 180]}
    light = [{position = [-3.2, 1.3, -1.4], range = 14}]
    object = [{shape = "plane", scale = 120}, {shape = "box", position = [0, 0.5, -0.5]},
              {shape = "sphere", position = [-1.2, 0.3, 0.5], scale = 0.6}])");
  const Image expected = trial.mask("fast:fit=none");
  Renderer renderer = trial.renderer("fast:fit=crop");
  renderer.spoil();
  renderer.shadow_pass();
  EXPECT_EQ(trial.differences(expected, renderer.mask(0), 128), 0);
  EXPECT_LT(trial.score(expected).acne, 0.00001);
}

TEST(Fast, OnTheCpuSixteenBitsHoldACasterAtTheLightAndAFarFloor) {
  Device device({});
  for (const double height : {1.5, 2.3}) {
    for (const double gap : {0.003, 0.00002}) {
      // Its shadow is 2 wide. From above, the camera also sees a shelf that it shades, right beside the
      // light.
      Trial trial(device, fmt::format(R"(
        camera = {{position = [0, {0}, 0.001], target = [0, 0, 0], fov = 120, size = [160, 120]}}
        light = [{{position = [0, 2, 0]}}]
        object = [{{shape = "plane", scale = 12}}, {{shape = "plane", position = [0, {1}, 0], scale = {2}}},
                  {{shape = "plane", position = [0.1, 1.995, 0], scale = 0.2}}])",
                                      height, 2 - gap, gap));
      const Counters work = trial.renderer("fast").shadow_pass();
      EXPECT_EQ(work.draws, 0) << height << " " << gap;
      ASSERT_GT(trial.score("none").error, 0.05);
      EXPECT_LT(trial.score("fast").error, 1.05 * trial.score("cube-passes").error + 0.001)
          << height << " " << gap;
    }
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
    EXPECT_EQ(trial.renderer("fast:raster=gl").shadow_pass(),
              trial.renderer(with_key("fast:raster=gl", "depth", format)).shadow_pass());
  }
}

}  // namespace
}  // namespace omnishadow
