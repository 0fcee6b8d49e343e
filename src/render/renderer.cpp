#include "render/renderer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.hpp"
#include "render/light_pass.hpp"
#include "render/preview.hpp"
#include "render/shadow_pass.hpp"
#include "shadow/planner.hpp"

namespace omnishadow {

namespace {

/// Settles `raster=auto`, and the depth that follows from it. A software renderer has no other cores to draw
/// with, and spends several times as long on depth alone; but someone who has edited the casters' shaders
/// wants them run.
Spec with_raster(Spec spec, Device::State& device) {
  const ShaderSet& shaders = device.shaders(spec.shaders);
  const bool edited = shaders.edits("caster/") || shaders.edits("depth/");
  if (spec.raster == Raster::cpu && edited) {
    throw InputError(fmt::format(
        "technique \"{}\": raster=cpu would not run the edited shaders of caster/ and depth/; set raster=gl",
        spec.text));
  }
  if (spec.raster == Raster::automatic)
    spec.raster =
        spec.allows_cpu_raster() && device.context.info().software && !edited ? Raster::cpu : Raster::gl;
  // It costs the CPU no more than d16, and up to this size its steps are finer than a texel at any distance.
  // A set offset counts in other units.
  if (spec.raster == Raster::cpu && spec.depth == Depth::automatic && spec.size <= 4096 && !spec.offset)
    spec.depth = Depth::log16;
  // A probe reads the four texels round a pixel, and must not hide what someone has written.
  const bool one_tap =
      (spec.filter == "bilinear" || spec.filter == "hard") && std::abs(spec.normal.value_or(0)) <= 0.5F;
  if (spec.raster != Raster::cpu || !one_tap || spec.gutter || shaders.edits("")) spec.probe = Probing::off;
  return spec;
}

}  // namespace

struct Renderer::State {
  State(Stage::State& owner, Spec technique)
      : stage(owner),
        features(owner.device.context.features()),
        spec(with_raster(std::move(technique), owner.device)),
        recipes(owner.device.shaders(spec.shaders), features, spec),
        origin(recipes.origin()),
        tuning(resolve_tuning(spec, recipes.filter_shape())),
        planner(owner.scene, owner.clearance, owner.casters_for(spec), spec, tuning,
                spec.storage == Storage::cube ? features.max_cube_size : features.max_texture_size,
                features.subpixel_bits),
        maps(spec, planner.layout(), recipes.filter_shape(), features),
        gbuffer_programs(owner.programs([&](bool cutout) { return recipes.gbuffer(cutout); })),
        shadow_pass(owner, spec, tuning, recipes, maps),
        light_pass(owner, spec, tuning, recipes, maps) {}

  void need_gbuffer() {
    Counters unused;
    if (stage.gbuffer_author != gbuffer_programs[0]) stage.draw_gbuffer(gbuffer_programs, unused);
  }

  void draw_shadows(Counters& counters) {
    planner.plan(spec.needs_receivers() ? stage.read_receivers() : std::span<const Receiver>(), plan);
    maps.allocate(plan.depth);
    shadow_pass.draw(plan, counters);
  }

  /// For the phases and readers that follow a shadow pass.
  void need_shadows() {
    need_gbuffer();
    Counters unused;
    if (plan.lights.empty()) draw_shadows(unused);
  }

  std::uint64_t taps() const {
    if (spec.storage == Storage::none) return 0;
    return recipes.filter_shape().taps * (recipes.blends_by_hand() ? 4 : 1) +
           (spec.lookup == Lookup::indirection ? 1 : 0);
  }

  Stage::State& stage;
  gl::Features features;
  Spec spec;
  Recipes recipes;
  ShaderOrigin origin;
  Tuning tuning;
  Planner planner;
  ShadowMaps maps;
  ProgramPair gbuffer_programs;
  ShadowPass shadow_pass;
  LightPass light_pass;
  FramePlan plan;
};

void require_support(const gl::Features& features, const Spec& spec) {
  if (spec.depth == Depth::r32f && !features.float_target) {
    throw Unsupported("float colour targets (OpenGL ES 3.2 or EXT_color_buffer_float)");
  }
  if (spec.submit == Submit::passes) return;
  if (!features.geometry_shader) throw Unsupported("geometry shaders (OpenGL ES 3.2 or EXT_geometry_shader)");
  if (spec.storage != Storage::cube && !features.viewport_array) {
    throw Unsupported("viewport arrays (ARB_viewport_array or OES_viewport_array)");
  }
}

Renderer::Renderer(Stage& stage, const Spec& spec) {
  gl::Context& context = stage.state().device.context;
  require_support(context.features(), spec);
  state_ = std::make_unique<State>(stage.state(), spec);
  context.check();
}

Renderer::~Renderer() = default;

Counters Renderer::shadow_pass() {
  Counters counters;
  state_->need_gbuffer();
  state_->draw_shadows(counters);
  return counters;
}

Counters Renderer::sampling() {
  Counters counters{.taps = state_->taps()};
  state_->need_shadows();
  const int lights = static_cast<int>(state_->plan.lights.size());
  for (int light = 0; light < lights; ++light)
    state_->light_pass.draw_mask(state_->plan, light, light == lights - 1, counters);
  return counters;
}

Counters Renderer::frame() {
  Counters counters{.taps = state_->taps()};
  if (state_->spec.shading == Shading::deferred || state_->spec.needs_receivers()) {
    state_->stage.draw_gbuffer(state_->gbuffer_programs, counters);
  }
  state_->draw_shadows(counters);
  state_->light_pass.draw_frame(state_->plan, counters);
  return counters;
}

void Renderer::spoil() {
  state_->maps.spoil();
  state_->stage.spoil();
}

Image Renderer::mask(int light) {
  Counters unused;
  state_->need_shadows();
  state_->light_pass.draw_mask(state_->plan, light, true, unused);
  return last_mask();
}

Image Renderer::last_mask() { return state_->stage.read_mask(); }

Image Renderer::shaded() {
  Counters unused;
  state_->need_shadows();
  state_->light_pass.draw_frame(state_->plan, unused);
  return last_frame();
}

Image Renderer::last_frame() { return state_->stage.read_frame(); }

Image Renderer::shadow_map(int max_side) {
  state_->need_shadows();
  Image picture = preview_shadow_maps(state_->stage, state_->recipes, state_->maps, state_->plan, max_side);
  state_->stage.device.context.check();
  return picture;
}

const ShaderOrigin& Renderer::shaders() const { return state_->origin; }

}  // namespace omnishadow
