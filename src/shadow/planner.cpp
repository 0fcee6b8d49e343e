#include "shadow/planner.hpp"

#include <algorithm>
#include <cmath>

#include "shadow/frustum.hpp"
#include "shadow/view.hpp"

namespace omnishadow {

Planner::Planner(const Scene& scene, const Clearance& clearance, const Spec& spec, const Tuning& tuning,
                 int max_side)
    : scene_(scene), clearance_(clearance), spec_(spec), tuning_(tuning) {
  if (spec.storage == Storage::none) return;
  const auto lights = static_cast<int>(std::ranges::count(scene.lights, true, &Light::shadows));
  check_shadow_memory(spec, lights);
  layout_ = lay_out_maps(spec.storage, spec.size + 2 * tuning.gutter, lights, max_side);
}

void Planner::plan(FramePlan& frame) const {
  frame.lights.assign(scene_.lights.size(), {});
  for (std::size_t index = 0; index < scene_.lights.size(); ++index)
    plan_light(scene_.lights[index], frame.lights[index]);
  place_tiles(layout_, frame.lights);
}

void Planner::plan_light(const Light& light, LightPlan& plan) const {
  plan.reach = light_reach(scene_, light);
  if (plan.reach.empty() || !light.shadows || spec_.storage == Storage::none) return;

  const float density = static_cast<float>(spec_.size) / 2;
  const float half_extent = 1 + static_cast<float>(tuning_.gutter) / density;
  std::fill_n(plan.faces.begin(), face_count(spec_.storage),
              FacePlan{{.size = glm::ivec2(layout_.tile_side)}, glm::vec2(-half_extent), glm::vec2(density)});

  // A caster in the corner of a face has the least depth for its distance.
  const float limit = std::min(light.range, farthest_distance(scene_.bounds, light.position));
  plan.near = spec_.near ? *spec_.near
                         : 0.95F * clearance_.around(light.position, Clearance::Among::casters, limit) /
                               std::hypot(half_extent, half_extent, 1.F);
  choose_parts(light, plan);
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
