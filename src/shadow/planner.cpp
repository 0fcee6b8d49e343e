#include "shadow/planner.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "shadow/frustum.hpp"
#include "shadow/view.hpp"

namespace omnishadow {

Planner::Planner(const Scene& scene, const Clearance& clearance, std::span<const Caster> casters,
                 const Spec& spec, const Tuning& tuning, int max_side)
    : scene_(scene),
      clearance_(clearance),
      casters_(casters),
      spec_(spec),
      tuning_(tuning),
      work_(scene.lights.size()) {
  if (spec.storage == Storage::none) return;
  const auto lights = static_cast<int>(std::ranges::count(scene.lights, true, &Light::shadows));
  check_shadow_memory(spec, lights);
  layout_ = lay_out_maps(spec.storage, spec.size + 2 * tuning.gutter, lights, max_side);
}

void Planner::plan(std::span<const Receiver> receivers, FramePlan& frame) {
  frame.lights.assign(scene_.lights.size(), {});
  const auto plan_one = [&](std::size_t index) {
    plan_light(scene_.lights[index], receivers, work_[index], frame.lights[index]);
  };
  if (spec_.needs_receivers() || spec_.picks_triangles()) {
    parallel_for(work_.size(), plan_one);
  } else {
    for (std::size_t index = 0; index < work_.size(); ++index) plan_one(index);
  }

  frame.triangles.clear();
  for (std::size_t index = 0; index < work_.size() && spec_.picks_triangles(); ++index) {
    LightPlan& plan = frame.lights[index];
    for (int face = 0; face < 6; ++face) {
      if (plan.faces[face].tile.empty()) continue;
      const Picked& picked = work_[index].picked[face];
      for (const Draw& draw : picked.draws)
        plan.draws.emplace_back(draw).first_triangle += frame.triangles.size();
      frame.triangles.insert(frame.triangles.end(), picked.triangles.begin(), picked.triangles.end());
    }
  }
  place_tiles(layout_, frame.lights);

  frame.depth = spec_.depth == Depth::automatic ? Depth::d16 : spec_.depth;
  for (std::size_t index = 0; index < work_.size() && spec_.depth == Depth::automatic; ++index) {
    if (!fits_16_bits(scene_.lights[index], work_[index], frame.lights[index])) frame.depth = Depth::d24;
  }
}

bool Planner::fits_16_bits(const Light& light, const Work& work, const LightPlan& plan) const {
  for (int index = 0; index < 6; ++index) {
    if (plan.faces[index].tile.empty()) continue;
    float farthest = spec_.needs_receivers() ? 0 : farthest_distance(scene_.bounds, light.position);
    for (const FaceReceiver& receiver : work.receivers[index].items) {
      if (plan.cells[receiver.cell] == Shade::shadowed) farthest = std::max(farthest, receiver.slopes.high.z);
    }
    // A step of depth is depth^2 / (65536 near), and a texel is depth / density wide: the step must be the
    // smaller.
    if (std::min(farthest, light.range) * plan.faces[index].density > 65536 * plan.near) return false;
  }
  return true;
}

void Planner::plan_light(const Light& light, std::span<const Receiver> receivers, Work& work,
                         LightPlan& plan) const {
  plan.reach = light_reach(scene_, light);
  if (!plan.reach.empty() && spec_.needs_receivers()) {
    const glm::ivec2 grid = cell_grid(scene_.camera.size);
    plan.cells.assign(static_cast<std::size_t>(grid.x) * grid.y, Shade::unreached);
    sort_receivers(receivers, light, work.receivers, plan.cells);
    plan.reach = enclose(merge_cells(plan.cells, scene_.camera.size, Shade::away, Shade::shadowed));
  }
  if (plan.reach.empty() || !light.shadows || spec_.storage == Storage::none) {
    std::ranges::replace(plan.cells, Shade::shadowed, Shade::lit);
    return;
  }

  float half_extent = 1;
  for (int index = 0; index < face_count(spec_.storage); ++index) {
    FacePlan& face = plan.faces[index] = whole_face(spec_.size, tuning_.gutter);
    if (spec_.fit == Fit::size) face = size_face(face, work.receivers[index], tuning_);
    half_extent = std::max(half_extent, face.half_extent());
  }
  crop_faces(work, plan);

  // A caster in the corner of a face has the least depth for its distance.
  const float limit = std::min(light.range, farthest_distance(scene_.bounds, light.position));
  plan.near = 0.95F * clearance_.around(light.position, Clearance::Among::casters, limit) /
              std::hypot(half_extent, half_extent, 1.F);
  if (spec_.picks_triangles()) {
    choose_triangles(light, work, plan);
  } else {
    choose_parts(light, plan);
  }
  plan.near = spec_.near.value_or(plan.near);
}

void Planner::crop_faces(const Work& work, LightPlan& plan) const {
  for (int index = 0; index < 6 && spec_.fit != Fit::none; ++index) {
    plan.faces[index] = crop_face(plan.faces[index], work.receivers[index], plan.cells, tuning_);
  }
}

void Planner::choose_triangles(const Light& light, Work& work, LightPlan& plan) const {
  std::vector<const Caster*> in_range;
  for (const Caster& caster : casters_) {
    if (spec_.cull == Cull::none || distance_to(caster.bounds, light.position) <= light.range)
      in_range.push_back(&caster);
  }
  parallel_for(6, [&](std::size_t index) {
    pick_triangles({scene_, spec_, tuning_, light, in_range, static_cast<int>(index), plan.faces[index],
                    work.receivers[index]},
                   work.picked[index]);
  });
  plan.near =
      std::max(plan.near, 0.9F * std::ranges::min_element(work.picked, {}, &Picked::nearest)->nearest);

  // Forward shading cannot leave cells out.
  if (spec_.receivers != Receivers::shadowed || spec_.shading == Shading::forward) return;
  std::ranges::replace(plan.cells, Shade::shadowed, Shade::lit);
  for (const FaceReceivers& face : work.receivers) {
    for (const FaceReceiver& receiver : face.items) {
      if (receiver.may_be_shadowed) plan.cells[receiver.cell] = Shade::shadowed;
    }
  }
  close_gaps(plan.cells, cell_grid(scene_.camera.size).x);
  for (int index = 0; index < 6 && spec_.fit == Fit::size; ++index) {
    // With nothing on it, a face needs only a few clear texels.
    if (work.picked[index].triangles.empty())
      plan.faces[index] = whole_face(std::min(least_face, spec_.size), tuning_.gutter);
  }
  crop_faces(work, plan);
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
