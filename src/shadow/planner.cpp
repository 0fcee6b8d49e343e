#include "shadow/planner.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/parallel.hpp"
#include "shadow/distance.hpp"
#include "shadow/frustum.hpp"
#include "shadow/probe.hpp"
#include "shadow/view.hpp"

namespace omnishadow {
namespace {

/// On every core, unless the spec plans too little to be worth waking them.
void for_each_index(std::size_t count, const Spec& spec, const std::function<void(std::size_t)>& body) {
  if (spec.needs_receivers() || spec.picks_triangles()) return parallel_for(count, body);
  for (std::size_t index = 0; index < count; ++index) body(index);
}

}  // namespace

Planner::Planner(const Scene& scene, const Clearance& clearance, std::span<const Caster> casters,
                 const Spec& spec, const Tuning& tuning, int max_side, int subpixel_bits)
    : scene_(scene),
      clearance_(clearance),
      casters_(casters),
      spec_(spec),
      tuning_(tuning),
      subpixel_bits_(subpixel_bits),
      work_(scene.lights.size()) {
  if (spec.storage == Storage::none) return;
  const auto lights = static_cast<int>(std::ranges::count(scene.lights, true, &Light::shadows));
  check_shadow_memory(spec, lights);
  // One large tile is uploaded fastest where its rows follow each other in memory.
  const bool narrow = lights == 1 && spec.raster == Raster::cpu;
  layout_ = lay_out_maps(spec.storage, spec.size + 2 * tuning.gutter, lights, max_side, narrow);
}

void Planner::plan(std::span<const Receiver> receivers, FramePlan& frame) {
  frame.lights.assign(scene_.lights.size(), {});
  for_each_index(work_.size(), spec_, [&](std::size_t index) {
    plan_light(scene_.lights[index], receivers, work_[index], frame.lights[index]);
  });

  frame.triangles.clear();
  for (std::size_t index = 0; index < work_.size() && spec_.picks_triangles(); ++index) {
    LightPlan& plan = frame.lights[index];
    for (int face = 0; face < 6; ++face) {
      if (plan.faces[face].tile.empty()) continue;
      const Picked& picked = work_[index][face].picked;
      for (const Draw& draw : picked.draws)
        plan.draws.emplace_back(draw).first_triangle += frame.triangles.size();
      frame.triangles.append_range(picked.triangles);
    }
  }
  place_tiles(layout_, frame.lights);

  frame.depth = spec_.depth == Depth::automatic ? Depth::d16 : spec_.depth;
  for (std::size_t index = 0; index < work_.size() && spec_.depth == Depth::automatic; ++index) {
    if (!suits_16_bits(scene_.lights[index], work_[index], frame.lights[index])) frame.depth = Depth::d24;
  }
  if (frame.depth != Depth::d24) return;
  for (LightPlan& plan : frame.lights) plan.bands = {};  // GL draws this frame.
}

bool Planner::suits_16_bits(const Light& light, const Work& work, const LightPlan& plan) const {
  for (int index = 0; index < 6; ++index) {
    if (plan.faces[index].tile.empty()) continue;
    float farthest = spec_.needs_receivers() ? 0 : farthest_distance(scene_.bounds, light.position);
    for (const FaceReceiver& receiver : work[index].receivers.items) {
      if (!receiver.away && plan.cells[receiver.cell] == Shade::shadowed)
        farthest = std::max(farthest, receiver.slopes.high.z);
    }
    // A step of depth is depth^2 / (65536 near), and a texel is depth / density wide: the step must be the
    // smaller.
    if (std::min(farthest, light.range) * plan.faces[index].density > 65536 * plan.near) return false;
  }
  return true;
}

void Planner::plan_light(const Light& light, std::span<const Receiver> receivers, Work& work,
                         LightPlan& plan) const {
  std::vector<Reached> reached;
  plan.reach = light_reach(scene_, light);
  if (!plan.reach.empty() && spec_.needs_receivers()) {
    const glm::ivec2 grid = cell_grid(scene_.camera.size);
    plan.cells.assign(static_cast<std::size_t>(grid.x) * grid.y, Shade::unreached);
    reached = find_reached(receivers, light, plan.cells);
    plan.reach = reach_of(plan.cells, scene_.camera.size);
  }
  if (plan.reach.empty() || !light.shadows || spec_.storage == Storage::none) {
    std::ranges::replace(plan.cells, Shade::shadowed, Shade::lit);
    return;
  }

  const glm::vec2 position_error =
      lookup_bias(spec_, tuning_, scene_.camera, light, subpixel_bits_).position_error;
  std::vector<const Caster*> in_range;
  for (const Caster& caster : casters_) {
    if (spec_.cull == Cull::none || distance_to(caster.bounds, light.position) <= light.range)
      in_range.push_back(&caster);
  }
  for_each_index(face_count(spec_.storage), spec_, [&](std::size_t face) {
    const int index = static_cast<int>(face);
    FaceWork& own = work[index];
    gather_receivers(reached, light, index, position_error, own.receivers);
    own.whole = whole_face(spec_.size, tuning_.gutter);
    if (spec_.fit == Fit::size) own.whole = size_face(own.whole, own.receivers, tuning_);
    plan.faces[index] =
        spec_.fit == Fit::none ? own.whole : crop_face(own.whole, own.receivers, plan.cells, tuning_);
    find_candidates(cull_job(light, index, work, plan), in_range, own.candidates);
  });

  float half_extent = 1;
  for (const FaceWork& face : work) half_extent = std::max(half_extent, face.whole.half_extent());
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

CullJob Planner::cull_job(const Light& light, int face, Work& work, const LightPlan& plan) const {
  return {scene_, spec_, tuning_, light, face, plan.faces[face], work[face].receivers};
}

void Planner::choose_triangles(const Light& light, Work& work, LightPlan& plan) const {
  // The busiest face starts first, so that the threads end together.
  std::array<std::pair<std::size_t, int>, 6> loads;
  for (int face = 0; face < 6; ++face) {
    loads[face] = {0, face};
    for (const Candidate& candidate : work[face].candidates)
      loads[face].first += candidate.level->clusters.size();
  }
  std::ranges::sort(loads, std::greater{});
  std::atomic<int> next = 0;
  parallel_for(6, [&](std::size_t) {
    const int face = loads[next++].second;
    pick_triangles(cull_job(light, face, work, plan), work[face].candidates, work[face].picked);
  });

  float nearest = light.range;
  for (const FaceWork& face : work) nearest = std::min(nearest, face.picked.nearest);
  plan.near = std::max(plan.near, 0.9F * nearest);
  // Forward shading cannot leave cells out.
  if (spec_.receivers == Receivers::shadowed && spec_.shading == Shading::deferred)
    narrow_to_shadowed(work, plan);
}

void Planner::narrow_to_shadowed(const Work& work, LightPlan& plan) const {
  std::ranges::replace(plan.cells, Shade::shadowed, Shade::lit);
  for (const FaceWork& face : work) {
    for (const FaceReceiver& receiver : face.receivers.items) {
      if (receiver.may_be_shadowed) plan.cells[receiver.cell] = Shade::shadowed;
    }
  }
  const std::vector<Shade> probed =
      spec_.probe == Probing::on ? cells_to_probe(work, plan) : std::vector<Shade>();
  parallel_for(6, [&](std::size_t index) {
    const FaceWork& own = work[index];
    FacePlan& face = plan.faces[index];
    if (spec_.fit != Fit::none) {
      // With nothing on it, a face needs only a few clear texels.
      const bool bare = spec_.fit == Fit::size && own.picked.triangles.empty();
      const FacePlan whole = bare ? whole_face(std::min(least_face, spec_.size), tuning_.gutter) : own.whole;
      face = crop_face(whole, own.receivers, plan.cells, tuning_);
    }
    if (spec_.raster != Raster::cpu || face.tile.empty()) return;
    if (spec_.fit != Fit::none) {
      plan.bands[index] = bands_of(plan, static_cast<int>(index));
      trim_bands(face, own.receivers, plan.cells, tuning_.footprint, plan.bands[index]);
    }
    if (!probed.empty())
      plan.probes[index] =
          list_probes(static_cast<int>(index), face, own.receivers, probed, tuning_, own.picked.cutouts);
  });
}

std::vector<Shade> Planner::cells_to_probe(const Work& work, const LightPlan& plan) {
  std::vector<Shade> cells = plan.cells;
  for (const FaceWork& face : work) {
    for (const FaceReceiver& receiver : face.receivers.items) {
      if (receiver.slack * face.whole.density > 0.25F * receiver.slopes.low.z)
        cells[receiver.cell] = Shade::lit;
    }
  }
  return cells;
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
