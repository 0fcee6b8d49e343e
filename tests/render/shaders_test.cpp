// The GLSL itself: its building blocks run on chosen inputs, users' filters, and the export.

#include <algorithm>
#include <cstdlib>
#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "base/error.hpp"
#include "render/device.hpp"
#include "render/export.hpp"
#include "shadow/plan.hpp"
#include "tests/base/support.hpp"
#include "tests/render/trial.hpp"

namespace omnishadow {
namespace {

constexpr gl::Format four_floats{GL_RGBA32F, GL_RGBA, GL_FLOAT, 16};

/// Evaluates a vec4 `expression` of each input `v`, after `files` of shaders/, through a target of `format`.
std::vector<glm::vec4> evaluate(Device& device, const std::vector<std::string>& files,
                                const std::string& expression, std::vector<glm::vec4> values,
                                gl::Format format = four_floats) {
  const ShaderSet& shaders = device.state().shaders({});
  const std::string main =
      "uniform sampler2D inputs; out vec4 result;\n"
      "void main() { vec4 v = texelFetch(inputs, ivec2(gl_FragCoord.xy), 0); result = " +
      expression + "; }";
  gl::StageSource fragment{GL_FRAGMENT_SHADER, "#version 330 core\n", {shaders.file("prelude.glsl")}};
  for (const std::string& file : files) fragment.files.push_back(shaders.file(file));
  fragment.files.push_back({"main", main});
  const gl::Program program(
      {{GL_VERTEX_SHADER, "#version 330 core\n", {shaders.file("screen.vert")}}, fragment});
  const glm::ivec2 size(values.size(), 1);
  const gl::Texture output({.format = format, .size = size});
  const gl::Texture input({.format = four_floats, .size = size}, std::array<const void*, 1>{values.data()});
  const gl::Framebuffer target({&output});
  target.bind();
  program.use();
  program.set("shadow_range", 1.F);
  Counters unused;
  device.state().draw(cover_rects(std::array{Rect{.size = size}}, device.state().screen(size)), unused);
  target.read(four_floats, values.data());
  device.context().check();
  return values;
}

TEST(Glsl, PackedDistanceIsExactMonotonicAndDoesNotWrap) {
  std::mt19937 random(7);
  std::vector<float> distances{0, 0.4999999F, 0.5F, 0.5000001F, 255.F / 256, 0.9999999F, 1, 7};
  while (distances.size() < 4000) distances.push_back(std::generate_canonical<float, 24>(random));
  std::ranges::sort(distances);
  Device device({});
  const auto packed = evaluate(device, {"depth/rgba8.glsl"}, "encode_distance(v.x)",
                               std::vector<glm::vec4>(distances.begin(), distances.end()), gl::rgba8);
  const auto read = evaluate(device, {"depth/rgba8.glsl"}, "vec4(decode_distance(v))", packed);
  for (std::size_t i = 0; i < distances.size(); ++i) {
    EXPECT_NEAR(read[i].x, std::min(distances[i], 1.F), 2e-7);
    EXPECT_GE(read[i].x, i == 0 ? 0 : read[i - 1].x - 1.2e-7F);
  }
}

TEST(Glsl, TheGbufferKeepsASurfaceToItsStatedPrecision) {
  std::vector<glm::vec4> surfaces;  // A normal, and a depth.
  for (int axis = 0; axis < 6; ++axis)
    surfaces.emplace_back(0, 0, 0, std::ldexp(1.F, -6 * axis))[axis / 2] = axis % 2 == 0 ? 1 : -1;
  std::mt19937 random(9);
  std::normal_distribution<float> gauss;
  while (surfaces.size() < 4000) {
    const std::array values{gauss(random), gauss(random), gauss(random), gauss(random)};
    surfaces.emplace_back(glm::normalize(glm::vec3(values[0], values[1], values[2])),
                          std::exp2(-4 * std::abs(values[3])));
  }
  Device device({});
  const std::vector<std::string> files{"camera/surface.glsl", "camera/gbuffer.glsl"};
  const std::string albedo = "(floatBitsToUint(v.x) & 2097151u)";
  const std::string kept =
      "unpack_surface(pack_surface(Surface(vec3(0), v.w, v.xyz, " + albedo + ")), vec3(1), 7e-10)";
  const auto read = evaluate(device, files, "vec4(" + kept + ".normal, " + kept + ".depth)", surfaces);
  const auto colors = evaluate(device, files, "vec4(" + kept + ".albedo == " + albedo + ")", surfaces);
  for (std::size_t i = 0; i < surfaces.size(); ++i) {
    EXPECT_LE(glm::distance(glm::vec3(read[i]), glm::vec3(surfaces[i])), i < 6 ? 1e-6 : glm::radians(0.25));
    EXPECT_LE(read[i].w, surfaces[i].w);
    EXPECT_GT(read[i].w, surfaces[i].w * (1 - 0x1p-18));
    EXPECT_EQ(colors[i].x, 1);
  }
}

TEST(Glsl, EveryDirectionLandsInsideTheFaceThatThePlanDraws) {
  std::vector<glm::vec4> directions;
  for (int code = 0; code < 27; ++code) {
    if (code != 13) directions.emplace_back(code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1, 0);
  }
  std::mt19937 random(8);
  std::normal_distribution<float> gauss;
  while (directions.size() < 2000) directions.emplace_back(gauss(random), gauss(random), gauss(random), 0);
  Device device({});
  const auto local = evaluate(
      device, {"faces.glsl"},
      "vec4(face_from_world(face_of(v.xyz), v.xyz), (face_of(v.xyz).is_x ? 0 : face_of(v.xyz).is_y ? 2 : 4) +"
      " (face_of(v.xyz).side < 0.0 ? 1 : 0))",
      directions);
  const auto back = evaluate(
      device, {"faces.glsl"},
      "vec4(world_from_face(face_of(v.xyz), face_from_world(face_of(v.xyz), v.xyz)), 0)", directions);
  EXPECT_EQ(back, directions);
  for (std::size_t i = 0; i < directions.size(); ++i) {
    EXPECT_GE(local[i].z, std::max(std::abs(local[i].x), std::abs(local[i].y)));
    EXPECT_EQ(glm::vec3(local[i]),
              face_from_world(Storage::cube, static_cast<int>(local[i].w)) * glm::vec3(directions[i]));
  }
}

TEST(Glsl, FiltersAreSoundOnEveryAxisAndDiagonal) {
  Device device({});
  for (int code = 0; code < 27; ++code) {
    if (code == 13) continue;
    const glm::ivec3 way(code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1);
    // The middle pixel lies exactly in that direction from the light, which a ball may hide it from.
    for (const bool hidden : {false, true}) {
      Trial trial(device, fmt::format(R"(
        camera = {{position = [{0}.0, {1}.0, {2}.0], target = [{3}, {4}, {5}], up = [0.3, 0.8, 0.1], fov = 5, size = [9, 9]}}
        light = [{{position = [0, 0, 0]}}]
        object = [{{shape = "sphere", scale = 12, segments = 16}}, {{shape = "box", scale = 0.5, casts = {6}}}])",
                                      way.x, way.y, way.z, 2 * way.x, 2 * way.y, 2 * way.z, hidden));
      for (const char* spec :
           {"cube:filter=disc5,size=64", "cube-linear:filter=pcf3,size=64", "atlas:filter=disc5,size=64"}) {
        EXPECT_EQ(trial.mask(spec), Image::filled(9, 9, 1, hidden ? 0 : 255)) << spec << " towards " << code;
      }
    }
  }
}

TEST(Glsl, AFiltersWidthIsInTexelsAtAnySize) {
  Device device({});
  // The shadow's edge is x = 0, on a floor 2 below the light, and a pixel is 0.002 wide.
  Trial trial(device, R"(
    camera = {position = [0, 0.5, 0], target = [0, 0, 0], up = [0, 0, -1], fov = 90, size = [500, 500]}
    light = [{position = [0, 2, 0]}]
    object = [{shape = "plane", scale = 9}, {shape = "plane", position = [-1, 1, 0], scale = 2}])");
  for (const char* preset : {"atlas", "cube"}) {
    for (const int size : {64, 128}) {
      for (const auto& [filter, texels] : {std::pair{"bilinear", 1}, {"pcf3", 3}}) {
        const Image mask = trial.mask(fmt::format("{}:size={},filter={},normal=0", preset, size, filter));
        int grey = 0;
        for (int x = 0; x < mask.width; ++x) grey += mask.at(x, 250) % 255 != 0 ? 1 : 0;
        EXPECT_NEAR(grey, texels * 4.0 / size / 0.002, 2) << preset << " " << size << " " << filter;
      }
    }
  }
}

TEST(UserFilter, RunsAsABuiltInOneDoesAndItsErrorsNameItsLine) {
  const ScratchFolder scratch;
  const std::string head =
      "\xEF\xBB\xBF#define FILTER_REACH 0 // none\r\n#define FILTER_TAPS 1\r\nfloat shadow_filter(Site site) "
      "{\r\n";
  scratch.write("my filter.glsl", head + "return tap(site); }");
  scratch.write("broken.glsl", head + "return tap(sight);\r\n}");
  scratch.write("bare.glsl", "float shadow_filter(Site site) { return 1.0; }");
  Device device({});
  Trial trial(device, yard());
  const auto with = [&](const char* file) { return "cube:filter=" + (scratch / file).string(); };
  EXPECT_EQ(trial.mask(with("my filter.glsl")), trial.mask("cube"));
  EXPECT_NE(trial.renderer(with("my filter.glsl")).shaders().hash, trial.renderer("cube").shaders().hash);
  EXPECT_THROW(trial.renderer(with("bare.glsl")), InputError);
  EXPECT_THROW(trial.renderer(with("absent.glsl")), InputError);
  try {
    trial.renderer(with("broken.glsl"));
    ADD_FAILURE() << "it compiled";
  } catch (const RenderError& error) {
    EXPECT_TRUE(mentions(error.what(), "broken.glsl:4: "));
  }
  const Scores tent = trial.score("atlas-depth:filter=" OMNISHADOW_SOURCE_DIR "/examples/tent5.glsl");
  EXPECT_LT(tent.wrong, 0.01);
  EXPECT_LT(tent.leak + tent.acne, 0.002);
}

TEST(Context, AGlErrorFailsTheNextRead) {
  for (const char* api : {"gl", "gles3.0"}) {
    Device device({.api = api});
    Trial trial(device, yard());
    Renderer renderer = trial.renderer("atlas");
    glEnable(GL_TRIANGLES);
    EXPECT_THROW(renderer.mask(0), RenderError) << api;
    EXPECT_NO_THROW(renderer.mask(0)) << api;
  }
}

TEST(Export, PassesTheReferenceCompiler) {
  for (const std::string spec :
       {"atlas:lookup=indirection,filter=disc5", "cube", "cube-linear:filter=pcf3", "cube-instanced",
        "atlas-depth:submit=geometry", "paraboloid", "fast:filter=pcf3"}) {
    const ScratchFolder scratch;
    const auto files = export_shaders(parse_spec(spec));
    std::map<std::string, std::string> programs;
    for (const auto& [name, text] : files) {
      scratch.write(name, text);
      if (name != "README.md") programs[name.substr(0, name.find('.'))] += " " + name;
    }
    EXPECT_EQ(programs.size(), 8U);
    EXPECT_EQ(programs.contains("es300/mask"), parse_spec(spec).submit == Submit::passes);
    for (const auto& [name, stages] : programs) {
      // glslang does not know OES_viewport_array; the pairs test compiles these on the driver.
      if (spec == "atlas-depth:submit=geometry" && name.starts_with("es320/caster")) continue;
      const std::string command =
          fmt::format("cd '{}' && glslangValidator --quiet -l{} >log || {{ cat log; false; }}",
                      (scratch / ".").string(), stages);
      EXPECT_EQ(std::system(command.c_str()), 0) << spec << " " << name;
    }
  }
}

}  // namespace
}  // namespace omnishadow
