#include "render/light_pass.hpp"

#include <algorithm>

#include "render/commands.hpp"

namespace omnishadow {
namespace {

/// For a scope, passes only the fragments that the camera's depth buffer already holds.
struct AtEqualDepth {
  AtEqualDepth() {
    glDepthFunc(GL_EQUAL);
    glDepthMask(GL_FALSE);
  }
  ~AtEqualDepth() {
    glDepthFunc(GL_LESS);
    glDepthMask(GL_TRUE);
  }
};

}  // namespace

LightPass::LightPass(Stage::State& stage, const Spec& spec, const Tuning& tuning, const Recipes& recipes,
                     const ShadowMaps& maps)
    : stage_(stage),
      spec_(spec),
      tuning_(tuning),
      recipes_(recipes),
      maps_(maps),
      forward_(spec.shading == Shading::forward) {
  // Built now, so that a broken lookup fails even in a scene that never runs it.
  programs({.shadows = spec.storage != Storage::none});
}

const ProgramPair& LightPass::programs(const ReceiverVariant& variant) {
  if (const auto found = programs_.find(variant); found != programs_.end()) return found->second;
  const auto recipe = [&](bool cutout) {
    return recipes_.receiver({variant.lighting, variant.shadows, variant.cookie, cutout && forward_});
  };
  return programs_.emplace(variant, stage_.programs(recipe)).first->second;
}

void LightPass::draw_light(const Light& light, const LightPlan& plan, bool lighting, bool ambient,
                           Counters& counters) {
  const Scene& scene = stage_.scene;
  const ReceiverVariant variant{
      .lighting = lighting, .shadows = plan.page >= 0, .cookie = lighting && light.cookie};
  const auto prepare = [&](const gl::Program& program) {
    program.set("camera_from_light", scene.camera.position - light.position);
    program.set("light_falloff", 1 / (light.range * light.range));
    program.set("light_color", light.color * light.intensity);
    program.set("ambient", ambient ? scene.ambient : glm::vec3(0));
    program.set("shadow_strength", scene.shadow_strength);
    if (variant.cookie) stage_.buffers.bind_cookie(light, program);
    if (!variant.shadows) return;
    const LookupBias bias = lookup_bias(spec_, tuning_, scene.camera, light);
    program.set("depth_bias", glm::vec2(1 - bias.relative, bias.constant));
    program.set("position_error", bias.position_error);
    program.set("normal_offset", tuning_.normal);
    maps_.bind(program, light, plan);
  };

  const Enabled scissor(GL_SCISSOR_TEST, !ambient);
  set_scissor(plan.reach);
  const ProgramPair& pair = programs(variant);
  if (forward_) {
    stage_.draw_view(pair, ambient ? nullptr : &light, prepare, counters);
    return;
  }
  pair[0]->use();
  prepare(*pair[0]);
  stage_.bind_gbuffer(*pair[0]);
  stage_.device.cover_viewport(counters);
}

void LightPass::draw_mask(const FramePlan& frame, int light, bool whole, Counters& counters) {
  const LightPlan& plan = frame.lights[light];
  const gl::Framebuffer& target = stage_.mask_targets[static_cast<int>(spec_.shading)];
  const Rect screen{.size = target.size()};
  if (plan.reach.empty() && !whole) return;
  begin_pass(target, (whole ? screen : plan.reach).area(), counters);
  if (whole && (forward_ || plan.reach != screen)) clear_target(1.F, {});
  if (plan.reach.empty()) return;
  const AtEqualDepth equal_depth;
  draw_light(stage_.scene.lights[light], plan, false, false, counters);
}

void LightPass::draw_frame(const FramePlan& frame, Counters& counters) {
  const std::vector<Light>& lights = stage_.scene.lights;
  const gl::Framebuffer& target = stage_.frame_targets[static_cast<int>(spec_.shading)];
  const Rect screen{.size = target.size()};
  begin_pass(target, screen.area(), counters);
  if (forward_) {
    stage_.focus();
    clear_target(0.F, 1.F);
  }

  // The ambient term rides on a light that covers the screen anyway, or else on one that is dark.
  const auto first = std::ranges::find(frame.lights, screen, &LightPlan::reach) - frame.lights.begin();
  if (first < std::ssize(lights)) {
    draw_light(lights[first], frame.lights[first], true, true, counters);
  } else {
    draw_light({.intensity = 0}, {}, true, true, counters);
  }

  const AtEqualDepth equal_depth;
  const Enabled blend(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  // Coincident triangles all pass the depth test; the stencil lets only the first add each light.
  const Enabled stencil(GL_STENCIL_TEST, forward_);
  glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
  int added = 0;
  for (int index = 0; index < std::ssize(lights); ++index) {
    if (index == first || frame.lights[index].reach.empty()) continue;
    if (forward_ && added > 0 && added % 255 == 0) glClear(GL_STENCIL_BUFFER_BIT);
    glStencilFunc(GL_NOTEQUAL, added++ % 255 + 1, 255);
    draw_light(lights[index], frame.lights[index], true, false, counters);
  }
}

}  // namespace omnishadow
