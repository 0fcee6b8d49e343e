#include "render/light_pass.hpp"

#include <algorithm>

#include "render/commands.hpp"

namespace omnishadow {
namespace {

/// Leads a frame in which no light covers the picture.
const Light darkness{.intensity = 0};

}  // namespace

LightPass::LightPass(Stage::State& stage, const Spec& spec, const Tuning& tuning, const Recipes& recipes,
                     const ShadowMaps& maps)
    : stage_(stage),
      spec_(spec),
      tuning_(tuning),
      recipes_(recipes),
      maps_(maps),
      forward_(spec.shading == Shading::forward),
      picture_{.size = stage.scene.camera.size},
      screen_(stage.device.screen(picture_.size)) {
  // Built now, so that a broken lookup fails even in a scene that never runs it.
  if (spec.storage == Storage::none) return;
  programs({darkness, {}, Output::mask}, true);
}

const ProgramPair& LightPass::programs(const Job& job, bool shadows) {
  const ReceiverVariant variant{job.output, shadows, job.output != Output::mask && job.light.cookie};
  if (const auto found = programs_.find(variant); found != programs_.end()) return found->second;
  const auto recipe = [&](bool cutout) { return recipes_.receiver(variant, cutout); };
  return programs_.emplace(variant, stage_.programs(recipe)).first->second;
}

void LightPass::set_uniforms(const gl::Program& program, const Job& job, Term term) const {
  const Scene& scene = stage_.scene;
  const Light& light = job.light;
  program.set("camera_from_light", scene.camera.position - light.position);
  program.set("light_falloff", 1 / (light.range * light.range));
  const float dimming = term == Term::dark ? 1 - scene.shadow_strength : 1;
  program.set("light_color", light.color * (light.intensity * dimming));
  program.set("known_term", term == Term::dark ? 0.F : 1.F);
  program.set("ambient", job.lead ? scene.ambient : glm::vec3(0));
  program.set("shadow_strength", scene.shadow_strength);
  if (light.cookie) stage_.buffers.bind_cookie(light, program);
  if (term != Term::looked_up) return;
  const LookupBias bias =
      lookup_bias(spec_, tuning_, scene.camera, light, stage_.device.context.features().subpixel_bits);
  program.set("depth_bias", glm::vec2(1 - bias.relative, bias.constant));
  program.set("position_error", bias.position_error);
  program.set("normal_offset", tuning_.normal);
  program.set("grazing_offset", tuning_.grazing);
  maps_.bind(program, light, job.plan);
}

void LightPass::draw_forward(const Job& job, Counters& counters) {
  const bool shadows = job.plan.page >= 0;
  const Enabled scissor(GL_SCISSOR_TEST, !job.lead);
  set_scissor(job.plan.reach);
  stage_.draw_view(
      programs(job, shadows), job.lead ? nullptr : &job.light,
      [&](const gl::Program& program) { set_uniforms(program, job, shadows ? Term::looked_up : Term::lit); },
      counters);
}

void LightPass::draw_deferred(const Job& job, Counters& counters) {
  const LightPlan& plan = job.plan;
  const bool mask = job.output == Output::mask;
  if (plan.cells.empty()) {
    // Clipped to the picture's own corners, rays round alike on both axes. That puts pixels of a mask exactly
    // on a light's axes and diagonals, where the gate must see a lookup's faults.
    const Screen screen = mask ? Screen{picture_.size} : screen_;
    return draw(job, cover_rects(std::array{job.lead ? picture_ : plan.reach}, screen),
                plan.page >= 0 ? Term::looked_up : Term::lit, counters);
  }
  // The lead is not blended, and draws its other cells afterwards.
  if (job.lead) {
    draw(job, cover_cells(plan.cells, Shade::unreached, Shade::lit, screen_, Spill::yes), Term::lit,
         counters);
  } else if (!mask) {
    draw(job, cover_of(plan.cells, Shade::lit), Term::lit, counters);
  }
  if (mask || job.lead || stage_.scene.shadow_strength != 1)
    draw(job, cover_of(plan.cells, Shade::dark), Term::dark, counters);
  draw(job, cover_of(plan.cells, Shade::shadowed), Term::looked_up, counters);
}

Cover LightPass::cover_of(std::span<const Shade> cells, Shade shade) const {
  return cover_cells(cells, shade, shade, screen_);
}

void LightPass::draw(const Job& job, const Cover& cover, Term term, Counters& counters) {
  if (cover.batches.empty()) return;
  const gl::Program& program = *programs(job, term == Term::looked_up)[0];
  program.use();
  set_uniforms(program, job, term);
  stage_.bind_gbuffer(program);
  stage_.device.draw(cover, counters);
}

void LightPass::darken_backs(const Job& job, Counters& counters) {
  const std::vector<Shade>& cells = job.plan.cells;
  draw(job, cover_of(cells, Shade::away), Term::dark, counters);
  std::vector<Shade> uneven(cells.size(), Shade::unreached);
  for (const Receiver& receiver : stage_.sight.receivers) {
    if (receiver.normal == glm::vec3(0)) uneven[receiver.cell] = cells[receiver.cell];
  }
  draw(job, cover_of(uneven, Shade::lit), Term::lit, counters);
}

void LightPass::draw_mask(const FramePlan& frame, int light, bool whole, Counters& counters) {
  const Job job{stage_.scene.lights[light], frame.lights[light], Output::mask};
  if (job.plan.reach.empty() && !whole) return;
  const bool shadows = job.plan.page >= 0;
  begin_pass(stage_.mask_targets[forward_ && shadows ? 1 : 0], (whole ? picture_ : job.plan.reach).area(),
             counters);
  if (forward_ || !shadows || !job.plan.cells.empty() || (whole && job.plan.reach != picture_))
    clear_target(1.F, {});
  if (job.light.shadows && !job.plan.cells.empty() && !forward_ && spec_.storage != Storage::none)
    darken_backs(job, counters);
  if (!shadows) return;
  if (forward_) {
    const AtEqualDepth equal_depth;
    draw_forward(job, counters);
  } else {
    draw_deferred(job, counters);
  }
}

void LightPass::draw_frame(const FramePlan& frame, Counters& counters) {
  const std::vector<Light>& lights = stage_.scene.lights;
  begin_pass(stage_.frame_targets[forward_ ? 1 : 0], picture_.area(), counters);
  // The widest light brings the ambient term too, unless that would stretch its lookup over the whole
  // picture.
  const auto widest =
      std::ranges::max_element(frame.lights, {}, [](const LightPlan& plan) { return plan.reach.area(); });
  const std::size_t lead =
      widest->reach == picture_ || !widest->cells.empty() ? widest - frame.lights.begin() : lights.size();
  const LightPlan no_plan;
  const Job first = lead < lights.size() ? Job{lights[lead], frame.lights[lead], Output::color, true}
                                         : Job{darkness, no_plan, Output::color, true};
  if (forward_) {
    stage_.focus();
    clear_target(0.F, 1.F);
    draw_forward(first, counters);
  } else {
    draw_deferred(first, counters);
  }

  const AtEqualDepth equal_depth;
  const Enabled blend(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  // Coincident triangles all pass the depth test; the stencil lets only the first add each light.
  const Enabled stencil(GL_STENCIL_TEST, forward_);
  glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
  int added = 0;
  for (std::size_t index = 0; index < lights.size(); ++index) {
    const Job job{lights[index], frame.lights[index]};
    if (index == lead || job.plan.reach.empty()) continue;
    if (forward_) {
      if (added == 255) glClear(GL_STENCIL_BUFFER_BIT);
      glStencilFunc(GL_NOTEQUAL, added++ % 255 + 1, 255);
      draw_forward(job, counters);
    } else {
      draw_deferred(job, counters);
    }
  }
}

}  // namespace omnishadow
