#include <set>

#include "image/png.hpp"
#include "tests/scene/checks.hpp"

namespace omnishadow {
namespace {

const std::string box_scene = camera_and_light + "[[object]]\nshape = 'box'\n";

TEST(SceneFile, HasTheDocumentedDefaults) {
  const Scene scene = parse_scene(box_scene, "some/where.toml");
  EXPECT_EQ(scene.name, "where");
  EXPECT_EQ(scene.origin, glm::dvec3(0));
  EXPECT_EQ(scene.camera.size, glm::ivec2(1280, 720));
  EXPECT_EQ(scene.camera.fov, 60);
  EXPECT_TRUE(is_near(scene.camera.world_from_view[0], {1, 0, 0}));
  EXPECT_TRUE(is_near(scene.camera.world_from_view[2], glm::normalize(glm::dvec3(0, 2, 6))));
  EXPECT_FLOAT_EQ(scene.lights.at(0).range, 1.5 * glm::length(glm::dvec3(1.5, 4.5, 2.5)));
  EXPECT_TRUE(scene.lights[0].shadows && scene.parts.at(0).casts && scene.notes.empty());
}

TEST(SceneFile, ReadsEveryKey) {
  const Scene scene = parse_scene(R"(name = "n"
description = "d"
ambient = 0.25
shadow_strength = 0.5
shadow_size = 256.0
camera = { position = [0, 0, 5], target = [0, 0, 0], up = [1, 0, 0], fov = 30, size = [64.0, 32] }
object = [{ shape = "box", name = "crate", color = "#808080", casts = false }]
[light]
position = [1, 2, 3]
range = 9
color = [1, 0.5, 0]
intensity = 2
shadows = false
cookie = "lantern"
rotation = [0, 90, 0]
repeat = { count = 3, step = [1, 0, 0] })",
                                  "s.toml");
  EXPECT_EQ(scene.name + scene.description + scene.parts.at(0).name, "ndcrate");
  EXPECT_EQ(scene.ambient, glm::vec3(0.25));
  EXPECT_EQ(scene.shadow_strength, 0.5);
  EXPECT_EQ(scene.shadow_size, 256);
  EXPECT_EQ(scene.camera.size, glm::ivec2(64, 32));
  EXPECT_EQ(scene.camera.fov, 30);
  EXPECT_TRUE(is_near(scene.camera.world_from_view[1], {1, 0, 0}));
  EXPECT_TRUE(is_near(scene.parts[0].color, glm::dvec3(0.21586)));
  EXPECT_FALSE(scene.parts[0].casts);
  ASSERT_EQ(scene.lights.size(), 3);
  const Light& light = scene.lights[2];
  EXPECT_TRUE(is_near(scene.origin + glm::dvec3(light.position), {3, 2, 3}));
  EXPECT_TRUE(is_near(light.world_from_light[2], {1, 0, 0}));
  EXPECT_TRUE(is_near(light.color * light.intensity, {2, 1, 0}));
  EXPECT_EQ(light.range, 9);
  EXPECT_TRUE(light.cookie && !light.shadows);
}

TEST(SceneFile, ABomCrlfAndOddPathsChangeNothing) {
  const ScratchFolder folder;
  folder.write("mes scènes/Ü b.OBJ", "\xEF\xBB\xBFv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n");
  std::string text = "\xEF\xBB\xBF";
  for (const char letter : camera_and_light + "[[object]]\nmesh = 'Ü b.OBJ'\n") {
    text += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
  }
  const SceneEntry entry = find_scene(folder.write("mes scènes/été 1.TOML", text).string());
  EXPECT_EQ(entry.name, "été 1");
  const Scene scene = load_scene(entry.file, glm::ivec2(20, 10));
  EXPECT_TRUE(spans(scene, scene.bounds, {0, 0, 0}, {1, 1, 0}));
  EXPECT_EQ(scene.camera.size, glm::ivec2(20, 10));
}

TEST(SceneFile, RefusesMistakesWithTheLineAndTheCause) {
  struct Mistake {
    const char* old;
    const char* fresh;
    const char* message;
  };
  for (const Mistake& mistake : std::vector<Mistake>{
           {"target", "traget", R"(s.toml:3: unknown camera key "traget"; did you mean "target"?)"},
           {"[[light]]", "[[lights]]", R"(s.toml:4: unknown key "lights"; did you mean "light"?)"},
           {"'box'", "'spere'", R"(s.toml:7: unknown shape "spere"; did you mean "sphere"?)"},
           {"[[object]]", "range = -3\n[[object]]", "s.toml:6: light.range must be positive, got -3"},
           {"[[object]]", "range = '3'\n[[object]]", R"(s.toml:6: light.range must be a number, got "3")"},
           {"[[object]]", "cookie = 'lanten'\n[[object]]", R"(s.toml:6: unknown cookie pattern "lanten")"},
           {"[1, 4, 2]", "[1, nan, 2]", "s.toml:5: light.position must be a finite number, got nan"},
           {"[1, 4, 2]", "[1, 4]", "s.toml:5: light.position must be three numbers in brackets, got [1, 4]"},
           {"[1, 4, 2]", "[1, 4, 2", "not valid TOML"},
           {"[1, 4, 2]", "[1e20, 4, 2]", "s.toml: a light is not finite, or is more than the limit"},
           {"position = [1, 4, 2]", "", "s.toml:4: light.position is missing"},
           {"[0, 0, 0]", "[0, 2, 6]", "s.toml:3: the camera looks at itself"},
           {"[[light]]", "up = [0, 1, 3]\n[[light]]",
            "s.toml:4: camera.up must be a direction that is not along"},
           {"[[light]]", "fov = 180\n[[light]]", "s.toml:4: camera.fov must be from"},
           {"[[light]]", "size = [0, 720]\n[[light]]",
            "s.toml:4: camera.size must be from 1 to the limit of 8192, got 0"},
           {"[[light]]", "size = [9000, 720]\n[[light]]", "limit of 8192, got 9000"},
           {"[[light]]", "size = [64.5, 64]\n[[light]]", "camera.size must be a whole number"},
           {"[[light]]", "size = [8192, 8192]\n[[light]]\nrepeat = { count = 40, step = [1, 0, 0] }",
            "past the limit of 2048 MiB"},
           {"[[light]]", "[[light]]\nrepeat = { count = 257, step = [1, 0, 0] }", "limit of 256"},
           {"'box'", "'box'\ncolor = [255, 0, 0]", "s.toml:8: object.color must be from 0 to 1"},
           {"'box'", "'box'\nmesh = 'a.obj'", "s.toml:6: an object needs a mesh or a shape"},
           {"'box'", "'box'\nsegments = 8000", "s.toml:6: 768000000 triangles are past the limit"},
           {"'box'", "'sphere'\nrepeat = { count = 1000000, step = [1, 0, 0] }",
            "triangles are past the limit"},
           {"'box'", "'box'\nrepeat = { count = 2 }", "s.toml:8: a repeat needs a step or a turn"},
           {"shape = 'box'", "mesh = 'gone.glb'", "s.toml:7: gone.glb: no such file"},
           {"[[object]]\nshape = 'box'", "", "needs at least one [[object]]"}}) {
    EXPECT_TRUE(refuses([&] { parse_scene(replaced(box_scene, mistake.old, mistake.fresh), "s.toml"); },
                        mistake.message));
  }
}

TEST(SceneFile, ACameraMayLookStraightDown) {
  const Scene scene = parse_scene(replaced(box_scene, "[0, 2, 6]", "[0, 6, 0]"), "s.toml");
  EXPECT_TRUE(is_near(scene.camera.world_from_view[1], {0, 0, -1}));
  EXPECT_TRUE(mentions(all_notes(scene), "its up is [0, 0, -1]"));
}

TEST(SceneFile, CookiesComeFromOneImageOrSix) {
  const ScratchFolder folder;
  write_png(folder / "a.png", Image::filled(4, 4, 1, 10));
  write_png(folder / "b.png", Image::filled(4, 4, 3, 20));
  write_png(folder / "wide.png", Image::filled(8, 4));
  const auto cookie = [&](const std::string& value) {
    return *parse_scene(replaced(box_scene, "[[object]]", "cookie = " + value + "\n[[object]]"),
                        folder / "s.toml")
                .lights[0]
                .cookie;
  };
  EXPECT_EQ(cookie("'a.png'")[5], Image::filled(4, 4, 3, 10));
  EXPECT_EQ(cookie("['a.png', 'a.png', 'a.png', 'b.png', 'a.png', 'a.png']")[3], Image::filled(4, 4, 3, 20));
  EXPECT_TRUE(refuses([&] { cookie("'wide.png'"); }, "wide.png is 8x4"));
  EXPECT_TRUE(refuses([&] { cookie("['a.png', 'b.png']"); }, "one image or six, got 2"));
}

TEST(Catalogue, BundledScenesAreNamedAfterTheirFilesAndStateAPurpose) {
  std::set<std::string> descriptions;
  for (const SceneEntry& entry : bundled_scenes()) {
    EXPECT_EQ(find_scene(entry.name).file, entry.file);
    EXPECT_TRUE(!entry.description.empty() && descriptions.insert(entry.description).second) << entry.name;
  }
  EXPECT_GE(descriptions.size(), 12);
  EXPECT_EQ(load_scene(find_scene("many-lights").file).lights.size(), 64);
  EXPECT_NEAR(load_scene(find_scene("dense").file).triangles.size(), 1e6, 5e4);
}

TEST(Catalogue, SuggestsTheNearestSceneOrFile) {
  const ScratchFolder folder;
  folder.write("level.toml", box_scene);
  EXPECT_TRUE(refuses([] { find_scene("galery"); }, R"(did you mean "gallery"?)"));
  EXPECT_TRUE(
      refuses([&] { find_scene((folder / "levle.toml").string()); }, R"(did you mean "level.toml"?)"));
  EXPECT_TRUE(refuses([&] { find_scene((folder / "").string()); }, "is a folder"));
}

}  // namespace
}  // namespace omnishadow
