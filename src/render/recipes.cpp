#include "render/recipes.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "render/relay.hpp"

namespace omnishadow {
namespace {

/// Stands for the filter's file in a list of files.
const std::string the_filter = "(filter)";

/// An empty word is left out of any list.
std::string when(bool condition, const std::string& word) { return condition ? word : ""; }

}  // namespace

Recipes::Recipes(const ShaderSet& shaders, const gl::Features& features, const Spec& spec)
    : shaders_(shaders), features_(features), spec_(spec) {
  const bool merged = spec.filter == "pcf3" && spec.taps == Taps::merged;
  filter_ = is_filter_file(spec.filter)
                ? read_shader(spec.filter)
                : shaders.file(fmt::format("filter/{}{}.glsl", spec.filter, when(merged, "-merged")));
  filter_shape_ = read_filter_shape(filter_.text, filter_.name);
}

ShaderOrigin Recipes::origin() const {
  const ShaderOrigin& set = shaders_.origin();
  if (!is_filter_file(spec_.filter)) return set;
  return {fmt::format("{} and {}", set.source, filter_.name), hash_of(set.hash + filter_.text)};
}

gl::StageSource Recipes::stage(GLenum kind, const Words& defines, const Words& files,
                               const Words& extensions) const {
  gl::StageSource source{
      kind,
      fmt::format("#version {} {}\n", features_.glsl_version, features_.es ? "es" : "core"),
      {shaders_.file("prelude.glsl")}};
  for (const std::string& name : extensions) {
    if (!name.empty()) source.header += fmt::format("#extension {} : require\n", name);
  }
  for (const std::string& define : defines) {
    if (!define.empty()) source.header += fmt::format("#define {}\n", define);
  }
  for (const std::string& name : files) {
    if (!name.empty()) source.files.push_back(name == the_filter ? filter_ : shaders_.file(name));
  }
  return source;
}

bool Recipes::blends_by_hand() const {
  return !filter_shape_.nearest && !(is_native(spec_.depth) && features_.hardware_pcf);
}

std::string Recipes::depth_file() const {
  return fmt::format("depth/{}.glsl", is_projected(spec_.depth) ? "native" : value_of(spec_, "depth"));
}

Recipes::Words Recipes::lookup_files() const {
  return {"faces.glsl",
          depth_file(),
          "lookup/site.glsl",
          when(spec_.storage == Storage::atlas, fmt::format("lookup/{}.glsl", value_of(spec_, "lookup"))),
          when(spec_.storage != Storage::cube, "storage/tiles.glsl"),
          fmt::format("storage/{}.glsl", value_of(spec_, "storage")),
          the_filter,
          when(spec_.plane == Plane::on, "lookup/plane.glsl"),
          "lookup/taps.glsl"};
}

gl::ProgramSource Recipes::gbuffer(bool cutout) const {
  const Words defines{"GBUFFER", when(cutout, "CUTOUT")};
  return {stage(GL_VERTEX_SHADER, defines, {"camera/camera.vert"}),
          stage(GL_FRAGMENT_SHADER, defines,
                {when(cutout, "cutout.glsl"), "camera/surface.glsl", "camera/forward.glsl",
                 "camera/gbuffer.glsl", "camera/gbuffer.frag"})};
}

gl::ProgramSource Recipes::caster(bool cutout) const {
  const bool native = is_native(spec_.depth);
  const bool cube = spec_.storage == Storage::cube;
  const bool paraboloid = spec_.storage == Storage::paraboloid;
  const bool routed = spec_.submit != Submit::passes;
  const bool in_vertex_stage = spec_.submit == Submit::instanced && features_.vertex_layer;
  const bool geometry_stage = routed && !in_vertex_stage;
  const Words defines{fmt::format("FACES_AT_ONCE {}", routed ? face_count(spec_.storage) : 1),
                      when(routed, cube ? "FACE_OUTPUT gl_Layer" : "FACE_OUTPUT gl_ViewportIndex"),
                      when(spec_.submit == Submit::instanced, "INSTANCED"),
                      when(geometry_stage, "GEOMETRY_STAGE"),
                      when(geometry_stage && spec_.cull != Cull::none, "CULL_TRIANGLES"),
                      when(native, "NATIVE_DEPTH"),
                      when(paraboloid, "PARABOLOID"),
                      when(paraboloid || !native, "CASTER_POINT"),
                      when(cutout, "CUTOUT")};
  const std::string viewports =
      when(routed && !cube, features_.es ? "GL_OES_viewport_array" : "GL_ARB_viewport_array");

  gl::ProgramSource source{
      stage(GL_VERTEX_SHADER, defines, {"caster/project.glsl", "caster/caster.vert"},
            in_vertex_stage ? Words{viewports, "GL_ARB_shader_viewport_layer_array"} : Words{})};
  if (geometry_stage) {
    source.push_back(stage(
        GL_GEOMETRY_SHADER, defines,
        {"caster/project.glsl", "caster/emit.glsl", fmt::format("caster/{}.geom", value_of(spec_, "submit"))},
        {when(features_.es && features_.glsl_version < 320, "GL_EXT_geometry_shader"), viewports}));
  }
  source.push_back(stage(
      GL_FRAGMENT_SHADER, defines,
      {when(cutout, "cutout.glsl"), when(!is_projected(spec_.depth), depth_file()), "caster/caster.frag"}));
  return source;
}

gl::ProgramSource Recipes::receiver(const ReceiverVariant& variant, bool cutout) const {
  const bool forward = spec_.shading == Shading::forward;
  cutout = cutout && forward;
  const Words defines{when(variant.shadows, "SHADOWS"),
                      when(variant.shadows && is_native(spec_.depth), "NATIVE_DEPTH"),
                      when(variant.shadows && !blends_by_hand(), "SINGLE_FETCH"),
                      when(variant.cookie, "COOKIE"), when(cutout, "CUTOUT")};
  Words files = variant.shadows ? lookup_files() : Words{};
  files.insert(files.end(),
               {when(cutout, "cutout.glsl"), "camera/surface.glsl", when(!forward, "camera/gbuffer.glsl"),
                forward ? "camera/forward.glsl" : "camera/deferred.glsl", "light.glsl",
                variant.output == Output::mask ? "mask.frag" : "lighting.frag"});
  gl::ProgramSource source{
      stage(GL_VERTEX_SHADER, {when(cutout, "CUTOUT")}, {forward ? "camera/camera.vert" : "screen.vert"}),
      stage(GL_FRAGMENT_SHADER, defines, files)};
  // Forward shading has too many triangles to hand constants to each.
  return features_.llvmpipe && !forward ? relay_uniforms(source) : source;
}

gl::ProgramSource Recipes::preview() const {
  return {stage(GL_VERTEX_SHADER, {}, {"screen.vert"}),
          stage(GL_FRAGMENT_SHADER, {when(spec_.storage == Storage::cube, "CUBE")},
                {"faces.glsl", depth_file(), "preview.frag"})};
}

}  // namespace omnishadow
