#include "truth/truth.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>
#include <glm/glm.hpp>

#include "image/png.hpp"
#include "scene/export.hpp"
#include "scene/load.hpp"
#include "tests/base/support.hpp"
#include "truth/surface.hpp"

namespace omnishadow {
namespace {

constexpr int image_width = 161;
constexpr int image_height = 121;

// A camera 1 above the floor, looking straight down: it sees x within 4 and z within 3, and is under the
// casters. The light is at (0, 6, 0). Everything is scaled, then moved along all three axes.
struct FloorView {
  double scale = 1;
  double move = 0;
  double floor = 100;

  std::string point(glm::dvec3 at) const {
    return fmt::format("[{}, {}, {}]", at.x * scale + move, at.y * scale + move, at.z * scale + move);
  }

  std::string object(std::string_view shape, glm::dvec3 at, double size, std::string_view more = "") const {
    return fmt::format("[[object]]\nshape = '{}'\nposition = {}\nscale = {}\n{}\n", shape, point(at),
                       size * scale, more);
  }

  Scene with(const std::string& objects, std::string_view light_keys = "") const {
    return parse_scene(
        fmt::format("camera = {{ position = {}, target = {}, fov = {}, size = [{}, {}] "
                    "}}\n[[light]]\nposition = {}\n{}\n{}{}",
                    point({0, 1, 0}), point({0, 0, 0}), glm::degrees(2 * std::atan(3.0)), image_width,
                    image_height, point({0, 6, 0}), light_keys, object("plane", {0, 0, 0}, floor), objects),
        "s.toml");
  }
};

// Checks each pixel against a function of the floor's (x, z) that is negative where the image has `inside`.
testing::AssertionResult shows(const Image& image, int inside, int outside,
                               const std::function<double(double, double)>& field, double margin = 1e-3) {
  int counted = 0;
  for (int y = 0; y < image_height; ++y) {
    for (int x = 0; x < image_width; ++x) {
      const double value = field((2 * x + 1 - image_width) * 3.0 / image_height,
                                 (2 * y + 1 - image_height) * 3.0 / image_height);
      if (std::abs(value) < margin) continue;
      counted += value < 0 ? 1 : 0;
      if (image.at(x, y) != (value < 0 ? inside : outside))
        return testing::AssertionFailure() << "wrong at " << x << ", " << y;
    }
  }
  return counted > 50 ? testing::AssertionSuccess()
                      : testing::AssertionFailure() << "the shape is not in view";
}

Image golden_of(const Scene& scene) { return trace_truth(scene).lights.at(0).golden; }

std::ptrdiff_t count_of(const Image& image, int value) { return std::ranges::count(image.bytes, value); }

const std::vector<FloorView> floor_views{{},
                                         {.scale = 1e-3},
                                         {.scale = 1e3},
                                         {.scale = 1e-6},
                                         {.scale = 1e6},
                                         {.move = 35000},
                                         {.move = 1e7},
                                         {.floor = 1e6}};

TEST(Truth, ASphereCastsItsConeAtAnyScaleAndPlace) {
  for (const FloorView& view : floor_views) {
    const Image golden = golden_of(view.with(view.object("sphere", {0.5, 3, -0.3}, 1.6, "segments = 128")));
    EXPECT_TRUE(shows(golden, 0, 255,
                      [](double x, double z) {
                        return glm::length(glm::cross(glm::normalize(glm::dvec3(x, -6, z)),
                                                      glm::dvec3(0.5, -3, -0.3))) -
                               0.8;
                      }))
        << view.scale << " " << view.move << " " << view.floor;
  }
}

TEST(Truth, ABoxCastsItsPolygonAtAnyScaleAndPlace) {
  for (const FloorView& view : floor_views) {
    // The slab test: the ray from the light is at t (x, z) when it has dropped 6 t, and the box lies from 2.5
    // to 3.5 down.
    EXPECT_TRUE(shows(
        golden_of(view.with(view.object("box", {1, 3, 0.75}, 1))), 0, 255,
        [](double x, double z) {
          if (x <= 0 || z <= 0) return 1.0;
          return std::max({2.5 / 6, 0.5 / x, 0.25 / z}) - std::min({3.5 / 6, 1.5 / x, 1.25 / z});
        },
        1e-4))
        << view.scale << " " << view.move << " " << view.floor;
  }
}

TEST(Truth, NoRaySlipsBetweenTriangles) {
  // The pixel grid lines up with each sheet's, so that rays pass through its edges and vertices.
  for (int step = 0; step < 8; ++step) {
    const FloorView view{.scale = 0.1 + 0.37 * step, .floor = 1e-3};
    const double side = 1200.0 / image_height;
    const Image golden = golden_of(view.with(view.object("plane", {0, 0, 0}, side, "segments = 200") +
                                             view.object("plane", {0, 3, 0}, side / 2, "segments = 200")));
    EXPECT_EQ(count_of(golden, 0), image_width * image_height)
        << view.scale << " lit " << count_of(golden, 255);
  }
}

TEST(Truth, ADuplicateCastsNothingButANearSheetDoes) {
  for (const FloorView& view : floor_views) {
    Scene scene = view.with(view.object("plane", {0.1, 0, 0}, 37, "rotation = [180, 20, 0]\nsegments = 7"));
    EXPECT_EQ(count_of(golden_of(scene), 255), image_width * image_height);
    // The light lies in a sheet too.
    EXPECT_EQ(count_of(golden_of(view.with(view.object("plane", {0, 6, 0}, 5, "rotation = [10, 20, 5]"))), 0),
              0);
    EXPECT_EQ(count_of(golden_of(view.with(view.object("plane", {0, 5.999, 0}, 5))), 255), 0);
  }
}

TEST(Truth, NothingShadowsItselfInARoomOrOnAConvexShape) {
  for (const char* object :
       {"shape = 'box', scale = 12", "shape = 'box', scale = 12, rotation = [13, 27, 41]",
        "shape = 'sphere', scale = 12", "shape = 'sphere', scale = 2",
        "shape = 'plane', scale = 1e4, rotation = [13, 27, 0]"}) {
    // The camera is on a diagonal of the first room, so that pixel centres fall exactly in its corners.
    const Image golden = golden_of(
        parse_scene(fmt::format("camera = {{ position = [3, 3, 3], target = [0, 0, 0], size = [201, 201] "
                                "}}\nlight = {{ position = [-1, 3, 1.5] }}\nobject = {{ {} }}",
                                object),
                    "s.toml"));
    EXPECT_EQ(count_of(golden, 0), 0) << object;
    EXPECT_GT(count_of(golden, 255), 1000) << object;
  }
}

TEST(Truth, DoesNotJudgeTheBackgroundTheFarOrTheGrazing) {
  EXPECT_TRUE(shows(golden_of(FloorView{.floor = 2}.with("")), 255, 128,
                    [](double x, double z) { return std::max(std::abs(x), std::abs(z)) - 1; }));
  EXPECT_TRUE(shows(golden_of(FloorView().with("", "range = 6.5")), 255, 128,
                    [](double x, double z) { return std::hypot(x, z) - 2.5; }));
  Scene low = FloorView().with("");
  low.lights[0].position.y = 0.02F;
  EXPECT_TRUE(shows(golden_of(low), 255, 128, [](double x, double z) { return std::hypot(x, z, 0.02) - 2; }));
  low.lights[0].position.y = -1;
  EXPECT_TRUE(refuses([&] { trace_truth(low); },
                      "s.toml: no pixel is judged, because all that the camera sees faces away"));
  low.camera.position.y = -1;
  EXPECT_TRUE(refuses([&] { trace_truth(low); }, "the camera sees nothing"));
}

TEST(Truth, SeamsLieWithinOneDegreeOfAFaceBorder) {
  Scene scene = FloorView().with("");
  scene.lights[0].position.y = 2;
  EXPECT_TRUE(shows(trace_truth(scene).lights[0].seams, 255, 0, [](double x, double z) {
    std::array size{std::abs(x), 2.0, std::abs(z)};
    std::ranges::sort(size);
    return glm::degrees(std::asin((size[2] - size[1]) / std::sqrt(2.0) / std::hypot(x, 2.0, z))) - 1;
  }));
}

TEST(Truth, CastsAndShadowsTurnShadowsOff) {
  const FloorView view;
  EXPECT_EQ(count_of(golden_of(view.with(view.object("box", {0, 3, 0}, 1, "casts = false"))), 0), 0);
  EXPECT_EQ(count_of(golden_of(view.with(view.object("box", {0, 3, 0}, 1), "shadows = false")), 0), 0);
  // What does not cast is still seen, and hides nothing behind it from the light.
  const Scene glass = FloorView{.floor = 1e-3}.with(view.object("plane", {0, 0.5, 0}, 1, "casts = false") +
                                                    view.object("plane", {0, 3, 0}, 9));
  EXPECT_TRUE(shows(golden_of(glass), 0, 128,
                    [](double x, double z) { return std::max(std::abs(x), std::abs(z)) - 1; }));
}

// Gives a part a cutout whose alpha rises from 0 at x = -1 to 1 at x = 1.
void add_alpha_ramp(Scene& scene, std::size_t part, float cutoff) {
  scene.parts[part].cutout = Cutout{.alpha = std::make_shared<Image>(Image{2, 1, 1, {0, 255}}),
                                    .wrap = {Wrap::clamp, Wrap::clamp},
                                    .cutoff = cutoff};
  for (const glm::vec3& position : scene.positions) scene.uvs.emplace_back(position.x / 4 + 0.5, 0.5);
}

TEST(Truth, CutoutsMakeHolesInShadowsAndInTheView) {
  const FloorView view;
  Scene sheet = view.with(view.object("plane", {0, 3, 0}, 20));
  add_alpha_ramp(sheet, 1, 0.75F);
  EXPECT_TRUE(shows(golden_of(sheet), 0, 255, [](double x, double /*z*/) { return 1 - x; }));
  Scene floor = view.with("");
  add_alpha_ramp(floor, 0, 0.25F);
  EXPECT_TRUE(shows(golden_of(floor), 128, 255, [](double x, double /*z*/) { return x + 0.5; }));
}

TEST(Truth, AlphaWrapsAsInGl) {
  Cutout cutout{.alpha = std::make_shared<Image>(Image{1, 2, 1, {0, 255}})};
  const auto holes = [&](Wrap wrap) {
    cutout.wrap[1] = wrap;
    std::string pattern;
    for (int texel = -4; texel < 4; ++texel)
      pattern += is_cut_away(cutout, {0, (texel + 0.5) / 2}) ? '.' : '#';
    return pattern;
  };
  EXPECT_EQ(holes(Wrap::repeat), ".#.#.#.#");
  EXPECT_EQ(holes(Wrap::clamp), ".....###");
  EXPECT_EQ(holes(Wrap::mirror), ".##..##.");
  cutout.scale = 0.4F;
  EXPECT_EQ(holes(Wrap::repeat), "........");
}

TEST(Truth, NamesWhatALightIsShutIn) {
  const FloorView view;
  const Truth truth = trace_truth(view.with(view.object("sphere", {0, 6, 0}, 0.1, "name = 'bulb'")));
  ASSERT_EQ(truth.notes.size(), 1);
  EXPECT_TRUE(mentions(truth.notes[0], "light 0 is shut inside \"bulb\""));
  EXPECT_TRUE(trace_truth(view.with(view.object("plane", {0, 3, 0}, 20))).notes.empty());
}

TEST(Truth, HallMatchesAnIndependentTrace) {
  if (!std::filesystem::exists(outside_models())) GTEST_SKIP() << "no " << outside_models();
  const Image golden = golden_of(load_scene(outside_models() / "hall/hall.toml"));
  const Image expected = read_image(outside_models() / "hall/expected-light-0.png", 1);
  ASSERT_EQ(golden.bytes.size(), expected.bytes.size());
  int different = 0;
  for (std::size_t i = 0; i < golden.bytes.size(); ++i)
    different += golden.bytes[i] != expected.bytes[i] ? 1 : 0;
  EXPECT_LT(different, 1e-4 * golden.bytes.size());
}

TEST(TruthHash, FollowsWhatTheMasksDependOnAndNothingElse) {
  const FloorView view;
  Scene base = view.with(view.object("torus", {0, 3, 0}, 2));
  add_alpha_ramp(base, 1, 0.5F);
  const auto changes_hash = [&](const std::function<void(Scene&, Cutout&)>& edit) {
    Scene scene = base;
    Cutout cutout = scene.parts[1].cutout.value_or(Cutout());
    edit(scene, cutout);
    scene.parts[1].cutout = cutout;
    return truth_hash(scene) != truth_hash(base);
  };
  EXPECT_FALSE(changes_hash([](Scene& scene, Cutout& cutout) {
    scene.name = scene.description = scene.parts[0].name = "other";
    scene.ambient = scene.parts[0].color = scene.lights[0].color = glm::vec3(0.3F);
    scene.lights[0].intensity = scene.shadow_strength = 0.5F;
    scene.shadow_size = 64;
    cutout.alpha = std::make_shared<Image>(*cutout.alpha);
  }));
  EXPECT_TRUE(changes_hash([](Scene& scene, Cutout&) { scene.positions[9].x += 1e-4F; }));
  EXPECT_TRUE(changes_hash([](Scene& scene, Cutout&) { scene.triangles[9].x += 1; }));
  EXPECT_TRUE(changes_hash([](Scene& scene, Cutout&) { scene.uvs[9].x += 1; }));
  EXPECT_TRUE(changes_hash([](Scene& scene, Cutout&) { scene.parts[0].casts = false; }));
  EXPECT_TRUE(changes_hash([](Scene& scene, Cutout&) { scene.camera.position.x += 1e-4F; }));
  EXPECT_TRUE(changes_hash([](Scene& scene, Cutout&) { scene.camera.world_from_view = glm::mat3(1); }));
  EXPECT_TRUE(changes_hash([](Scene& scene, Cutout&) { scene.camera.fov += 1; }));
  EXPECT_TRUE(changes_hash([](Scene& scene, Cutout&) { scene.camera.size.x += 1; }));
  EXPECT_TRUE(changes_hash([](Scene& scene, Cutout&) { scene.lights[0].position.y += 1; }));
  EXPECT_TRUE(changes_hash([](Scene& scene, Cutout&) { scene.lights[0].range += 1; }));
  EXPECT_TRUE(changes_hash([](Scene& scene, Cutout&) { scene.lights[0].shadows = false; }));
  EXPECT_TRUE(changes_hash([](Scene&, Cutout& cutout) { cutout.cutoff = 0.6F; }));
  EXPECT_TRUE(changes_hash([](Scene&, Cutout& cutout) { cutout.wrap[0] = Wrap::mirror; }));
  EXPECT_TRUE(changes_hash(
      [](Scene&, Cutout& cutout) { cutout.alpha = std::make_shared<Image>(Image{2, 1, 1, {1, 255}}); }));
}

TEST(Export, LoadsBackToTheSameGoldens) {
  const ScratchFolder folder;
  for (const char* name : {"foliage", "lantern", "gallery", "far-away", "mirrored", "eight-lights"}) {
    const Scene scene = load_scene(find_scene(name).file, glm::ivec2(160, 90));
    const Scene back = load_scene(folder.write("scene.glb", export_glb(scene)));
    EXPECT_TRUE(trace_truth(back).lights == trace_truth(scene).lights) << name;
    EXPECT_TRUE(back.notes.empty() && back.ambient == scene.ambient &&
                back.lights[0].intensity == scene.lights[0].intensity)
        << name;
  }
}

}  // namespace
}  // namespace omnishadow
