#include <numbers>

#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

#include "image/png.hpp"
#include "scene/export.hpp"
#include "tests/scene/checks.hpp"

namespace omnishadow {
namespace {

// A glTF file with the unit square in XY as a strip, which each test changes.
class Gltf : public testing::Test {
 protected:
  Gltf() { add<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, 5126, 3); }

  // Gives the number of the new accessor, which is that of its buffer view too.
  template <typename Number>
  std::size_t add(const std::vector<Number>& numbers, int component_type, int components) {
    const std::size_t size = numbers.size() * sizeof(Number);
    file_["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", size}});
    file_["accessors"].push_back({{"bufferView", file_["accessors"].size()},
                                  {"componentType", component_type},
                                  {"count", numbers.size() / components},
                                  {"type", components == 1 ? "SCALAR" : "VEC" + std::to_string(components)}});
    binary_.append(reinterpret_cast<const char*>(numbers.data()), size).append(-size % 4, '\0');
    return file_["accessors"].size() - 1;
  }

  void set(const std::string& pointer, const char* json) {
    file_[nlohmann::json::json_pointer(pointer)] = nlohmann::json::parse(json);
  }

  std::filesystem::path save() {
    file_["buffers"][0] = {{"uri", "the%20data.bin"}, {"byteLength", binary_.size()}};
    folder_.write("the data.bin", binary_);
    return folder_.write("model.GLTF", file_.dump());
  }

  Scene load() { return load_scene(save()); }

  testing::AssertionResult is_refused(std::string_view words) {
    return refuses([&] { load(); }, words);
  }

  void add_cutout() {
    write_png(folder_ / "leaf é.png", {2, 1, 4, {9, 9, 9, 0, 9, 9, 9, 200}});
    add<float>({0, 0, 1, 0, 0, 1, 1, 1}, 5126, 2);
    set("/meshes/0/primitives/0/attributes/TEXCOORD_1", "1");
    set("/meshes/0/primitives/0/material", "0");
    set("/images", R"([{"uri": "leaf%20%C3%A9.png"}, {"uri": "missing.png"}])");
    set("/textures", R"([{"source": 0, "sampler": 0}, {"source": 1}])");
    set("/samplers", R"([{"wrapS": 33071, "wrapT": 33648}])");
    set("/materials",
        R"([{"name": "leaf", "alphaMode": "MASK", "alphaCutoff": 0.25, "normalTexture": {"index": 1},
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.75], "baseColorTexture": {"index": 0, "texCoord": 1}}}])");
  }

  ScratchFolder folder_;
  std::string binary_;
  nlohmann::json file_ = nlohmann::json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}]})");
};

TEST_F(Gltf, StripsAndFansKeepTheirWindingAndLinesAreSkipped) {
  add<std::uint8_t>({0, 1, 3, 2}, 5121, 1);
  set("/meshes/0/primitives/1", R"({"attributes": {"POSITION": 0}, "mode": 6, "indices": 1})");
  set("/meshes/0/primitives/2", R"({"attributes": {"POSITION": 0}, "mode": 1})");
  const Scene scene = load();
  ASSERT_EQ(scene.triangles.size(), 4);
  for (const glm::uvec3& triangle : scene.triangles)
    EXPECT_TRUE(is_near(area_of(scene, triangle), {0, 0, 0.5}));
}

TEST_F(Gltf, ReadsQuantisedStridedSparseAndMorphedPositions) {
  add<std::int16_t>({-32768, 0, 0, 7, 32767, 0, 0, 7, 0, 32767, 0, 7}, 5122, 3);
  add<std::uint16_t>({2}, 5123, 1);
  add<float>({0, 0, 4}, 5126, 3);
  set("/bufferViews/1/byteStride", "8");
  set("/accessors/1/count", "3");
  set("/accessors/1/normalized", "true");
  set("/accessors/4", R"({"componentType": 5126, "count": 3, "type": "VEC3", "sparse":
      {"count": 1, "indices": {"bufferView": 2, "componentType": 5123}, "values": {"bufferView": 3}}})");
  set("/meshes/0",
      R"({"weights": [0.5], "primitives": [{"attributes": {"POSITION": 1}, "targets": [{"POSITION": 4}]}]})");
  set("/extensionsRequired", R"(["KHR_mesh_quantization"])");
  const Scene scene = load();
  EXPECT_TRUE(spans(scene, scene.bounds, {-1, 0, 0}, {1, 1, 2}));
}

TEST_F(Gltf, ComposesNodesAndInstances) {
  add<float>({0, 0, 0, 5, 0, 0}, 5126, 3);
  set("/nodes",
      R"([{"translation": [0, 0, 35000], "rotation": [0, 0, 0.70710678, 0.70710678], "children": [1]},
      {"matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 0,0,0.001,1], "mesh": 0,
       "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}])");
  const Scene scene = load();
  ASSERT_EQ(scene.parts.size(), 2);
  EXPECT_TRUE(spans(scene, scene.parts[1].bounds, {-2, 10, 35000.001}, {0, 12, 35000.001}));
}

TEST_F(Gltf, BringsItsFirstPerspectiveCameraAndItsPointLights) {
  set("/scenes/0/nodes", "[0, 1, 2, 3, 4]");
  set("/cameras", R"([{"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 1, "zfar": 2}},
      {"type": "perspective", "perspective": {"yfov": 0.5, "znear": 1}}])");
  set("/extensions/KHR_lights_punctual/lights", R"([{"type": "spot", "name": "torch", "spot": {}},
      {"type": "point", "range": 7, "intensity": 900}])");
  set("/nodes", R"([{"mesh": 0}, {"camera": 0}, {"camera": 1, "translation": [0, 1, 3], "scale": [2, 2, 2]},
      {"extensions": {"KHR_lights_punctual": {"light": 0}}},
      {"extensions": {"KHR_lights_punctual": {"light": 1}}, "translation": [1, 2, 3]}])");
  const Scene scene = load();
  EXPECT_FLOAT_EQ(scene.camera.fov, 90 / std::numbers::pi);
  EXPECT_TRUE(is_near(scene.origin + glm::dvec3(scene.camera.position), {0, 1, 3}));
  EXPECT_EQ(scene.camera.world_from_view, glm::mat3(1));
  ASSERT_EQ(scene.lights.size(), 1);
  EXPECT_TRUE(is_near(scene.origin + glm::dvec3(scene.lights[0].position), {1, 2, 3}));
  EXPECT_EQ(scene.lights[0].range, 7);
  EXPECT_EQ(scene.lights[0].intensity, 1);
  EXPECT_EQ(all_notes(scene),
            "model.GLTF: skipped the spot light \"torch\": only point lights are supported\n");
}

TEST_F(Gltf, ACutoutHasItsAlphaSamplerAndTransformedCoordinates) {
  add_cutout();
  set("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
      R"({"offset": [10, 20], "scale": [2, 3], "rotation": 1.5707963268})");
  const Scene scene = load();
  ASSERT_TRUE(scene.parts.at(0).cutout);
  const Cutout cutout = scene.parts[0].cutout.value_or(Cutout());
  EXPECT_EQ(*cutout.alpha, (Image{2, 1, 1, {0, 200}}));
  EXPECT_EQ(cutout.wrap, (std::array{Wrap::clamp, Wrap::mirror}));
  EXPECT_EQ(glm::vec2(cutout.scale, cutout.cutoff), glm::vec2(0.75, 0.25));
  // A quarter turn takes +u to -v, and +v to +u.
  EXPECT_EQ(scene.uvs, (std::vector<glm::vec2>{{10, 20}, {10, 18}, {13, 20}, {13, 18}}));
}

TEST_F(Gltf, BlendIsCutAtAHalfAndOnlyACutoutNeedsItsImage) {
  add_cutout();
  set("/materials/0/alphaMode", R"("BLEND")");
  EXPECT_EQ(load().parts.at(0).cutout.value_or(Cutout{.cutoff = 0}).cutoff, 0.5);
  std::filesystem::remove(folder_ / "leaf é.png");
  EXPECT_TRUE(is_refused("material \"leaf\" needs its texture's alpha"));
  set("/materials/0/alphaMode", R"("OPAQUE")");
  EXPECT_FALSE(load().parts.at(0).cutout);
  set("/materials/0",
      R"({"name": "glass", "alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.4]}})");
  set("/meshes/0/primitives/1", R"({"attributes": {"POSITION": 0}, "mode": 5})");
  EXPECT_EQ(load().parts.size(), 1);
  EXPECT_TRUE(mentions(all_notes(load()), "\"glass\" is left out"));
}

TEST_F(Gltf, NoCastMatchesNodesTheirParentsAndMaterials) {
  add_cutout();
  set("/scenes/0/nodes", "[0, 2]");
  set("/nodes",
      R"([{"name": "lamp", "children": [1]}, {"name": "bulb[1]", "mesh": 0}, {"name": "wall", "mesh": 0}])");
  save();
  const auto casting = [&](const std::string& patterns) {
    const Scene scene = scene_of_object("mesh = 'model.GLTF'\nno_cast = " + patterns, folder_ / "s.toml");
    return std::pair(scene.parts.at(0).casts, scene.parts.at(1).casts);
  };
  for (const char* patterns : {"['bulb*']", "'bulb[1]'", "['lamp']"})
    EXPECT_EQ(casting(patterns), std::pair(false, true));
  EXPECT_EQ(casting("['leaf']"), std::pair(false, false));
  EXPECT_TRUE(
      refuses([&] { casting("['lmap']"); },
              R"(s.toml:8: no_cast matches nothing: unknown node or material "lmap"; did you mean "lamp"?)"));
}

TEST_F(Gltf, NamesARequiredExtensionThatItLacks) {
  set("/extensionsRequired", R"(["KHR_materials_unlit"])");
  EXPECT_TRUE(mentions(all_notes(load()), "KHR_materials_unlit"));
  set("/extensionsRequired", R"(["EXT_meshopt_compression"])");
  set("/buffers/1", R"({"byteLength": 48})");
  EXPECT_TRUE(is_refused("model.GLTF: it requires the glTF extension EXT_meshopt_compression"));
}

TEST_F(Gltf, NamesDamagedDracoData) {
  set("/extensionsRequired", R"(["KHR_draco_mesh_compression"])");
  set("/accessors/1", R"({"componentType": 5123, "count": 3, "type": "SCALAR"})");
  set("/meshes/0/primitives/0", R"({"attributes": {"POSITION": 0}, "indices": 1,
      "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}})");
  EXPECT_TRUE(is_refused("its Draco data is damaged"));
}

TEST_F(Gltf, RefusesAFileThatContradictsItself) {
  add<std::uint16_t>({0, 1, 9}, 5123, 1);
  add<float>({0, 0, 0, 1, 0, 0, 0, NAN, 0}, 5126, 3);
  const nlohmann::json sound = file_;
  for (const auto& [pointer, value, message] : std::vector<std::array<const char*, 3>>{
           {"/accessors/0/count", "5", "an accessor runs past the end"},
           {"/accessors/0/count", "4000000000", "triangles are past the limit"},
           {"/accessors/0/type", R"("VEC2")", "should have 3 components"},
           {"/bufferViews/0/byteLength", "4800", "runs past the end of its buffer"},
           {"/nodes/0/mesh", "3", "refers to mesh 3"},
           {"/nodes/0/children", "[0]", "its own child"},
           {"/meshes/0/primitives/0/indices", "1", "uses vertex 9"},
           {"/meshes/0/primitives/0/attributes/POSITION", "2", "a vertex is NaN"},
           {"/meshes/0/primitives/0/mode", "0", "no triangles"}}) {
    file_ = sound;
    set(pointer, value);
    EXPECT_TRUE(is_refused(message));
  }
  const std::string glb = export_glb(scene_of_object("shape = 'box'"));
  for (const std::size_t size : {std::size_t{0}, std::size_t{10}, glb.size() / 2, glb.size() - 8}) {
    EXPECT_TRUE(refuses([&] { load_scene(folder_.write("cut.glb", glb.substr(0, size))); },
                        "cut.glb: not valid glTF"));
  }
}

TEST(Export, MatricesPutKnownPointsOnKnownPixels) {
  const Scene scene = parse_scene(R"(
camera = { position = [5, 0, 0], target = [0, 0, 0], fov = 90, size = [200, 100] }
light = [{ position = [3, 2, 1], range = 9 }]
object = [{ shape = "box", scale = 2 }])",
                                  "s.toml");
  const nlohmann::json json = nlohmann::json::parse(export_json(scene));
  const auto matrix = [&](const char* key) {
    return glm::make_mat4(json["camera"][key].get<std::vector<double>>().data());
  };
  const auto project = [&](glm::dvec3 point) {
    const glm::dvec4 clip = matrix("projection") * matrix("view") * glm::dvec4(point, 1);
    return glm::dvec3(clip) / clip.w;
  };
  const glm::dvec3 corner = project({1, 1, -1});
  EXPECT_TRUE(is_near({corner.x, corner.y, 0}, {0.125, 0.25, 0}));
  EXPECT_GT(corner.z, -1);
  EXPECT_LT(project({-1, 1, 1}).z, 1);
  EXPECT_EQ(json["lights"][0]["position"], nlohmann::json({3, 2, 1}));
}

}  // namespace
}  // namespace omnishadow
