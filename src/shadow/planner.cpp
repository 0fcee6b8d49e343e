#include "shadow/planner.hpp"

#include <algorithm>
#include <cmath>

#include "shadow/frustum.hpp"
#include "shadow/view.hpp"

namespace omnishadow {

Planner::Planner(const Scene& scene, const Clearance& clearance, std::span<const Caster> casters,
                 const Spec& spec, const Tuning& tuning, int max_side)
    : scene_(scene),
      clearance_(clearance),
      spec_(spec),
      tuning_(tuning),
      culler_(scene, spec, tuning, casters) {
  if (spec.storage == Storage::none) return;
  const auto lights = static_cast<int>(std::ranges::count(scene.lights, true, &Light::shadows));
  check_shadow_memory(spec, lights);
  layout_ = lay_out_maps(spec.storage, spec.size + 2 * tuning.gutter, lights, max_side);
}

void Planner::plan(std::span<const Receiver> receivers, FramePlan& frame) {
  frame.lights.assign(scene_.lights.size(), {});
  frame.triangles.clear();
  for (std::size_t index = 0; index < scene_.lights.size(); ++index) {
    const Light& light = scene_.lights[index];
    LightPlan& plan = frame.lights[index];
    plan.reach = light_reach(scene_, light);
    if (!plan.reach.empty() && spec_.needs_receivers()) {
      sort_receivers(receivers, light, lit_);
      const glm::ivec2 origin = lit_.cells.origin * receiver_cell;
      plan.reach = {origin, glm::min(lit_.cells.size * receiver_cell, scene_.camera.size - origin)};
    }
    if (plan.reach.empty() || !light.shadows || spec_.storage == Storage::none) continue;
    plan_faces(light, plan);
    if (spec_.picks_triangles()) {
      culler_.choose(light, lit_, plan, frame.triangles);
    } else {
      choose_parts(light, plan);
    }
  }
  place_tiles(layout_, frame.lights);
}

void Planner::plan_faces(const Light& light, LightPlan& plan) const {
  const float density = static_cast<float>(spec_.size) / 2;
  const FacePlan whole{{.size = glm::ivec2(layout_.tile_side)},
                       glm::vec2(-1 - static_cast<float>(tuning_.gutter) / density),
                       glm::vec2(density)};
  float half_extent = 1;
  for (int index = 0; index < face_count(spec_.storage); ++index) {
    plan.faces[index] =
        spec_.fit == Fit::none ? whole : fit_face(whole, lit_.faces[index], spec_.fit, tuning_);
    half_extent = std::max(half_extent, plan.faces[index].half_extent());
  }

  // A caster in the corner of a face has the least depth for its distance.
  const float limit = std::min(light.range, farthest_distance(scene_.bounds, light.position));
  plan.near = spec_.near ? *spec_.near
                         : 0.95F * clearance_.around(light.position, Clearance::Among::casters, limit) /
                               std::hypot(half_extent, half_extent, 1.F);
}

void Planner::choose_parts(const Light& light, LightPlan& plan) const {
  std::vector<Frustum> frustums;
  frustums.reserve(6);
  for (int face = 0; face < face_count(spec_.storage); ++face) {
    frustums.emplace_back(light.position, clip_from_light(spec_.storage, plan, face));
  }
  const auto touches = [&](int face, const Bounds& box) {
    if (spec_.cull == Cull::none) return true;
    if (distance_to(box, light.position) > light.range) return false;
    if (spec_.storage != Storage::paraboloid) return frustums[face].touches(box);
    const float ahead = face == 0 ? box.high.y - light.position.y : light.position.y - box.low.y;
    return ahead >= (1 + plan.faces[face].corner.x) * 1.5F * farthest_distance(box, light.position);
  };

  for (int index = 0; index < std::ssize(scene_.parts); ++index) {
    const Part& part = scene_.parts[index];
    unsigned faces = 0;
    for (int face = 0; part.casts && face < std::ssize(frustums); ++face) {
      if (!plan.faces[face].tile.empty() && touches(face, part.bounds)) faces |= 1U << face;
    }
    if (faces != 0)
      append_draw(plan.draws,
                  {part.first_triangle, part.triangle_count, faces, part.cutout ? index : Draw::opaque});
  }
}

}  // namespace omnishadow
