#include "render/shadow_pass.hpp"

#include <algorithm>
#include <bit>

#include "render/commands.hpp"
#include "shadow/probe.hpp"
#include "shadow/raster.hpp"
#include "shadow/view.hpp"

namespace omnishadow {
namespace {

/// The faces of a mask, three bits each, as caster.vert reads them.
int face_list(unsigned faces) {
  int list = 0;
  for (int face = 5; face >= 0; --face) {
    if ((faces >> face & 1U) != 0) list = list << 3 | face;
  }
  return list;
}

}  // namespace

ShadowPass::ShadowPass(Stage::State& stage, const Spec& spec, const Tuning& tuning, const Recipes& recipes,
                       const ShadowMaps& maps)
    : stage_(stage),
      spec_(spec),
      tuning_(tuning),
      maps_(maps),
      programs_(stage.programs([&](bool cutout) { return recipes.caster(cutout); })) {
  stage.buffers.describe(picked_array_, picked_triangles_);
}

void ShadowPass::upload_opaque(FramePlan& frame, Counters& counters) const {
  const Scene& scene = stage_.scene;
  const glm::ivec2 grid = cell_grid(scene.camera.size);
  CellVerdicts verdicts(frame);
  const auto upload = [&](int page, const Rect& area, DepthRows rows) {
    maps_.write(page, area, rows);
    counters.storage_bytes += area.area() * texel_bytes(frame.depth);
    counters.attachment_bytes += area.area() * texel_bytes(frame.depth);
  };
  const auto probe = [&](int index, int face, const Canvas& canvas, DepthRows rows) {
    const Light& light = scene.lights[index];
    const LookupBias bias =
        lookup_bias(spec_, tuning_, scene.camera, light, stage_.device.context.features().subpixel_bits);
    verdicts.probe(index, face,
                   {canvas, rows, scene.camera.position, ray_from_pixel(scene.camera), light.range, bias,
                    stage_.sight.depths, grid.x});
  };
  rasterise(scene, frame, {tuning_.slope, depth_offset(spec_, frame.depth)}, upload, probe);
  verdicts.settle();
  for (const LightPlan& plan : frame.lights) {
    for (const Draw& draw : plan.draws) {
      if (draw.cutout_part == Draw::opaque) counters.triangles += draw.triangle_count;
    }
  }
}

void ShadowPass::draw(FramePlan& frame, Counters& counters) const {
  const bool uploaded = spec_.raster == Raster::cpu && texel_bytes(frame.depth) == 2;
  if (uploaded) upload_opaque(frame, counters);
  if (uploaded && std::ranges::none_of(frame.lights, has_cutouts)) return;

  const Enabled depth_test(GL_DEPTH_TEST);
  const Enabled polygon_offset(GL_POLYGON_OFFSET_FILL, is_projected(spec_.depth));
  glPolygonOffset(tuning_.slope, depth_offset(spec_, frame.depth));
  if (spec_.picks_triangles()) {
    glBindVertexArray(picked_array_.id());
    gl::upload(GL_ELEMENT_ARRAY_BUFFER, picked_triangles_, frame.triangles, GL_STREAM_DRAW);
  } else {
    stage_.buffers.bind();
  }

  int page = -1;
  for (std::size_t index = 0; index < frame.lights.size(); ++index) {
    const Light& light = stage_.scene.lights[index];
    const LightPlan& plan = frame.lights[index];
    if (plan.page < 0) continue;
    if (std::exchange(page, plan.page) != plan.page) {
      if (uploaded) {
        begin_pass(maps_.target(page, 0), 0, counters);
      } else {
        start_page(frame, page, 0, counters);
      }
    }
    if (spec_.submit != Submit::passes) {
      draw_all_faces(light, plan, counters);
      continue;
    }
    for (int face = 0; face < face_count(spec_.storage); ++face) {
      if (face > 0 && maps_.has_face_targets()) start_page(frame, page, face, counters);
      if (!plan.faces[face].tile.empty()) draw_face(light, plan, face, uploaded, counters);
    }
  }
}

void ShadowPass::start_page(const FramePlan& frame, int page, int face, Counters& counters) const {
  std::vector<Rect> tiles;
  std::int64_t texels = 0;
  for (const LightPlan& plan : frame.lights) {
    for (int index = 0; plan.page == page && index < 6; ++index) {
      const Rect& tile = plan.faces[index].tile;
      if (tile.empty() || (maps_.has_face_targets() && index != face)) continue;
      tiles.push_back(tile);
      texels += tile.area();
    }
  }
  const gl::Framebuffer& target = maps_.target(page, face);
  counters.storage_bytes += texels * texel_bytes(frame.depth);

  const std::int64_t whole = Rect{.size = target.size()}.area();
  const bool by_tile = spec_.fit != Fit::none || 2 * texels < whole;
  begin_pass(target, by_tile ? texels : std::max(texels, whole), counters);
  if (by_tile) {
    maps_.clear_tiles(std::move(tiles));
  } else {
    maps_.clear_all();
  }
}

void ShadowPass::draw_face(const Light& light, const LightPlan& plan, int face, bool cutouts_only,
                           Counters& counters) const {
  const Enabled scissor(GL_SCISSOR_TEST, !maps_.layout().cube);
  set_viewport(plan.faces[face].tile);
  set_scissor(plan.faces[face].tile);
  std::vector<Draw> draws;
  for (const Draw& draw : plan.draws) {
    if ((draw.faces >> face & 1U) != 0 && !(cutouts_only && draw.cutout_part == Draw::opaque))
      append_draw(draws, {draw.first_triangle, draw.triangle_count, 1, draw.cutout_part});
  }
  submit(light, plan, std::array{clip_from_light(spec_.storage, plan, face)}, draws, counters);
}

void ShadowPass::draw_all_faces(const Light& light, const LightPlan& plan, Counters& counters) const {
  const bool tiled = !maps_.layout().cube;
  const Enabled scissor(GL_SCISSOR_TEST, tiled);
  std::vector<glm::mat4> projections;
  for (int face = 0; face < face_count(spec_.storage); ++face) {
    projections.push_back(clip_from_light(spec_.storage, plan, face));
    if (!tiled) continue;
    const glm::ivec4 box(plan.faces[face].tile.origin, plan.faces[face].tile.size);
    const glm::vec4 viewport(box);
    glViewportIndexedfv(face, &viewport.x);
    glScissorIndexedv(face, &box.x);
  }
  submit(light, plan, projections, plan.draws, counters);
}

void ShadowPass::submit(const Light& light, const LightPlan& plan, std::span<const glm::mat4> projections,
                        const std::vector<Draw>& draws, Counters& counters) const {
  const bool instanced = spec_.submit == Submit::instanced;
  for (const bool cutout : {false, true}) {
    const gl::Program* program = nullptr;
    for (const Draw& draw : draws) {
      if ((draw.cutout_part != Draw::opaque) != cutout) continue;
      if (program == nullptr) {
        program = programs_[cutout ? 1 : 0];
        program->use();
        program->set("light_position", light.position);
        program->set("clip_from_light", projections);
        program->set("slope_bias", tuning_.slope);
        program->set("polygon_offset", glm::vec2(tuning_.slope, depth_offset(spec_, spec_.depth)));
        ShadowMaps::set_encoding(*program, light, plan);
      }
      if (cutout) stage_.buffers.bind_cutout(stage_.scene.parts[draw.cutout_part].cutout.value(), *program);
      program->set("faces", instanced ? face_list(draw.faces) : static_cast<int>(draw.faces));
      draw_triangles(draw.first_triangle, draw.triangle_count, instanced ? std::popcount(draw.faces) : 1,
                     counters);
    }
  }
}

}  // namespace omnishadow
