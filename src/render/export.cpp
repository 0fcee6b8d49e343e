#include "render/export.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "render/recipes.hpp"

namespace omnishadow {
namespace {

std::string stand_alone(const gl::StageSource& stage) {
  std::string text = stage.header;
  for (const gl::SourceFile& file : stage.files) {
    text +=
        fmt::format("\n// ---- {} ----\n{}", std::filesystem::path(file.name).filename().string(), file.text);
  }
  return text;
}

std::string extension_of(GLenum stage) {
  if (stage == GL_VERTEX_SHADER) return "vert";
  return stage == GL_GEOMETRY_SHADER ? "geom" : "frag";
}

std::string target_notes(const Spec& spec, const Tuning& tuning, const FilterShape& filter) {
  constexpr std::array formats{"GL_RGBA8",
                               "GL_R32F",
                               "GL_DEPTH_COMPONENT16",
                               "GL_DEPTH_COMPONENT24",
                               "GL_DEPTH_COMPONENT32F",
                               "GL_DEPTH_COMPONENT16"};
  const char* format = formats[static_cast<int>(spec.depth)];
  std::string text =
      spec.storage == Storage::cube
          ? fmt::format(
                "- Target: a `{}` cube map of {} texels a side. On desktop GL, enable "
                "`GL_TEXTURE_CUBE_MAP_SEAMLESS`.\n",
                format, spec.size)
          : fmt::format(
                "- Target: a `{}` 2D texture with {} tiles of {} texels a side, a gutter of {} included. "
                "Draw each tile under its own viewport and scissor.\n",
                format, face_count(spec.storage), spec.size + 2 * tuning.gutter, tuning.gutter);
  if (is_native(spec.depth)) {
    text += fmt::format(
        "- It is the depth attachment, with no colour target. Clear it to 1, and draw with {}({}, {})`.\n"
        "- Sample it with `{}`, `GL_CLAMP_TO_EDGE`, `GL_COMPARE_REF_TO_TEXTURE` and `GL_LEQUAL`.\n",
        is_projected(spec.depth) ? "`GL_POLYGON_OFFSET_FILL` and `glPolygonOffset"
                                 : "the uniform `polygon_offset = vec2",

        tuning.slope, depth_offset(spec, spec.depth), filter.nearest ? "GL_NEAREST" : "GL_LINEAR");
  } else {
    text +=
        "- It is the colour attachment, beside a 24-bit depth buffer. Clear both to 1, and draw with "
        "blending and `GL_DITHER` off.\n"
        "- Sample it with `GL_NEAREST` and `GL_CLAMP_TO_EDGE`.\n";
  }
  constexpr std::array submits{
      "Draw the casters once for each face, with that face's matrix in `clip_from_light[0]`",
      "Draw the casters once, with a bit of `faces` set for each face (63 for all six)",
      "Draw the casters with one instance for each face, and `faces` listing them (octal 543210 for all "
      "six)"};
  text += fmt::format("- {}. Use the `GL_LESS` depth test and no face culling.\n",
                      submits[static_cast<int>(spec.submit)]);
  if (spec.submit != Submit::passes) {
    text += spec.storage == Storage::cube ? "- Attach the whole cube with `glFramebufferTexture`.\n"
                                          : "- Give face N the viewport and scissor of index N.\n";
  }
  return text;
}

std::string uniform_notes(const Spec& spec, const Tuning& tuning) {
  const LookupBias bias = lookup_bias(spec, tuning, {}, {}, 8);
  const bool cube = spec.storage == Storage::cube;
  std::string text = "| Uniform | Value |\n|---|---|\n";
  const auto row = [&](bool used, std::string_view name, const std::string& value) {
    if (used) text += fmt::format("| `{}` | {} |\n", name, value);
  };
  row(true, "light_position", "In world space");
  row(true, "clip_from_light",
      fmt::format("With (s, t, depth) as `face_from_world` gives them{}: x = k s, y = k t, z = depth - 2 "
                  "near, w = depth; k = {}",
                  spec.storage == Storage::paraboloid ? " for +Y and -Y" : "",
                  static_cast<float>(spec.size) / static_cast<float>(spec.size + 2 * tuning.gutter)));
  row(is_native(spec.depth), "near",
      spec.near ? value_of(spec, "near") : "Half the distance to the nearest caster");
  row(!is_native(spec.depth), "shadow_range", "1.01 times the light's range");
  row(!is_native(spec.depth), "slope_bias", fmt::format("{}", tuning.slope));
  row(true, "shadow_map", "The target above");
  row(spec.lookup == Lookup::indirection, "indirection",
      "An RGBA8 cube map of one texel a face, as its comment says, with `GL_NEAREST`");
  row(true, "map_texel",
      cube ? fmt::format("1 / {}, twice", spec.size) : "One over the texture's width and height");
  row(!cube, "tiles",
      fmt::format("For each face: the centre of its tile in texels, then {}", spec.size / 2.0));
  row(true, "normal_offset", fmt::format("{}", tuning.normal));
  row(spec.plane == Plane::on, "grazing_offset", fmt::format("{}", tuning.grazing));
  row(true, "depth_bias", fmt::format("({}, {})", 1 - bias.relative, bias.constant));
  row(true, "position_error", "(0, 0) with exact positions; see its comment otherwise");
  row(true, "camera_position`, `clip_from_camera`, `camera_from_light`, `light_falloff",
      "See their comments");
  row(true, "albedo`, `ambient`, `light_color`, `shadow_strength", "For `lighting` only; see their comments");
  return text;
}

}  // namespace

std::map<std::string, std::string> export_shaders(const Spec& spec, const std::filesystem::path& shaders) {
  if (spec.storage == Storage::none)
    throw InputError("none casts no shadows, so it has no shaders to export");
  const ShaderSet set(spec.shaders.empty() ? shaders : spec.shaders);
  Spec forward = spec;
  if (spec.depth == Depth::automatic) forward.depth = Depth::d24;
  forward.shading = Shading::forward;  // It needs no G-buffer, so it stands alone.

  // Of ES, the oldest version that can run the technique.
  const bool plain = spec.submit == Submit::passes;
  const std::map<std::string, gl::Features> dialects{
      {"gl330", {.glsl_version = 330}},
      {plain ? "es300" : "es320", {.es = true, .glsl_version = plain ? 300 : 320}}};
  std::map<std::string, std::string> files;
  FilterShape filter;
  for (const auto& [folder, features] : dialects) {
    const Recipes recipes(set, features, forward);
    filter = recipes.filter_shape();
    const std::map<std::string, gl::ProgramSource> programs{
        {"caster", recipes.caster(false)},
        {"caster-cutout", recipes.caster(true)},
        {"mask", recipes.receiver({Output::mask, true}, false)},
        {"lighting", recipes.receiver({Output::color, true}, false)}};
    for (const auto& [name, program] : programs) {
      for (const gl::StageSource& stage : program) {
        files[fmt::format("{}/{}.{}", folder, name, extension_of(stage.stage))] = stand_alone(stage);
      }
    }
  }

  const Tuning tuning = resolve_tuning(spec, filter);
  files["README.md"] = fmt::format(
      "{}\n\n    {}\n\n{}"
      "Each folder is one GLSL version. `caster` draws the shadow map, and `caster-cutout` does so for "
      "alpha-masked\n"
      "materials. `mask` draws the shadow term and `lighting` the lit colour. To use the lookup in a shader "
      "of your own,\n"
      "copy `mask.frag` down to the end of `visibility`, and call that. Attribute 0 is the world-space "
      "position, and\n"
      "attribute 1 the cutout's texture coordinate.\n\n## GL state\n\n{}\n## Uniforms\n\n{}",
      export_title, canonical(spec),
      spec.picks_triangles() || spec.needs_receivers() || spec.depth == Depth::automatic
          ? "What this technique does on the CPU (fitting, culling, simplifying, choosing the format) needs "
            "no shader, and is not here.\n\n"
          : "",
      target_notes(forward, tuning, filter), uniform_notes(spec, tuning));
  return files;
}

}  // namespace omnishadow
