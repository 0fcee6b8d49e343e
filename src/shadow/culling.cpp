#include "shadow/culling.hpp"

#include <glm/matrix.hpp>

#include "shadow/face_box.hpp"
#include "shadow/frustum.hpp"

namespace omnishadow {
namespace {

/// How far a rasteriser may move a vertex, in texels: half a step of the coarsest grid that GL allows.
constexpr float snapping = 1.F / 32;
/// From this width or height in texels, a triangle is worth the dearer tests.
constexpr float large_triangle = 48;

/// A convex polygon in face space.
struct Polygon {
  std::array<glm::vec3, 9> corners;
  int count;

  /// Keeps the part where the product with `plane` is positive.
  void clip(glm::vec4 plane) {
    const Polygon whole = *this;
    count = 0;
    for (int i = 0; i < whole.count && count < 8; ++i) {
      const glm::vec3 from = whole.corners[i];
      const glm::vec3 to = whole.corners[(i + 1) % whole.count];
      const float a = glm::dot(plane, glm::vec4(from, 1));
      const float b = glm::dot(plane, glm::vec4(to, 1));
      if (a > 0) corners[count++] = from;
      if ((a > 0) != (b > 0)) corners[count++] = glm::mix(from, to, a / (a - b));
    }
  }
};

}  // namespace

Culler::Culler(const Scene& scene, const Spec& spec, const Tuning& tuning, std::span<const Caster> casters)
    : scene_(scene), spec_(spec), tuning_(tuning), casters_(casters) {}

void Culler::choose(const Light& light, const LitReceivers& lit, LightPlan& plan,
                    std::vector<glm::uvec3>& triangles) {
  in_range_.clear();
  for (const Caster& caster : casters_) {
    if (spec_.cull == Cull::none || distance_to(caster.bounds, light.position) <= light.range)
      in_range_.push_back(&caster);
  }
  for (int index = 0; index < 6; ++index) {
    const FacePlan& face = plan.faces[index];
    if (face.tile.empty()) continue;
    target_ = {light.position, face_from_world(Storage::cube, index), face, face.half_extent(),
               &lit.faces[index]};
    limits_.reset(face.tile.size, light.range);
    if (spec_.receivers == Receivers::visible)
      limits_.keep_receivers(face, lit.faces[index], tuning_.footprint);
    choose_for_face(1U << index, plan.draws, triangles);
  }
}

Bounds Culler::slopes_in_face(const Bounds& box) const {
  return slopes_of(box_in_face(box, target_.light, target_.face_from_world), target_.half_extent);
}

bool Culler::may_matter(const Bounds& slopes) const {
  if (slopes.empty()) return false;
  const glm::vec2 low = target_.face.texel_of(slopes.low);
  const glm::vec2 high = target_.face.texel_of(slopes.high);
  const glm::vec2 size(target_.face.tile.size);
  return high.x > 0 && high.y > 0 && low.x < size.x && low.y < size.y &&
         limits_.admits(low, high, slopes.low.z);
}

void Culler::choose_for_face(unsigned face_bit, std::vector<Draw>& draws,
                             std::vector<glm::uvec3>& triangles) {
  in_face_.clear();
  for (const Caster* caster : in_range_) {
    const Bounds slopes = slopes_in_face(caster->bounds);
    if (spec_.cull == Cull::none || may_matter(slopes)) in_face_.emplace_back(slopes, caster);
  }
  const bool occlusion = spec_.occlusion == Occlusion::on;
  if (occlusion) {
    std::ranges::sort(in_face_, {},
                      [](const auto& entry) { return std::pair(entry.first.low.z, entry.second); });
  }

  const float error_a_depth = spec_.simplify / std::max(target_.face.density.x, target_.face.density.y);
  for (const auto& [slopes, caster] : in_face_) {
    if (occlusion && !may_matter(slopes)) continue;
    const Level* level = caster->levels.data();
    while (spec_.simplify > 0 && level != &caster->levels.back() &&
           level[1].error <= error_a_depth * slopes.low.z)
      ++level;
    const bool fronts_only = spec_.facing == Facing::front && !caster->solid.empty() &&
                             distance_to(caster->solid, target_.light) > 0;
    const auto first = static_cast<std::uint32_t>(triangles.size());
    for (const Cluster& cluster : level->clusters) {
      if (spec_.cull < Cull::clusters || may_matter(slopes_in_face(cluster.bounds)))
        add_cluster(*caster, *level, cluster, fronts_only, triangles);
    }
    const auto count = static_cast<std::uint32_t>(triangles.size() - first);
    if (count > 0) append_draw(draws, {first, count, face_bit, caster->cutout_part});
  }
}

void Culler::add_cluster(const Caster& caster, const Level& level, const Cluster& cluster, bool fronts_only,
                         std::vector<glm::uvec3>& triangles) {
  const std::uint32_t* vertices = &level.vertices[cluster.first_vertex];
  const std::uint8_t* corners = &level.corners[cluster.first_corner];
  std::array<glm::vec3, cluster_vertices> local;
  std::array<glm::vec3, cluster_vertices> mapped;
  for (int i = 0; i < cluster.vertex_count; ++i) {
    local[i] = target_.face_from_world * (scene_.positions[vertices[i]] - target_.light);
    mapped[i] = {target_.face.texel_of(glm::vec2(local[i]) * (1 / std::max(local[i].z, 1e-30F))), local[i].z};
  }

  const glm::vec2 size(target_.face.tile.size);
  for (int i = 0; i < cluster.triangle_count; ++i, corners += 3) {
    const glm::vec3 a = mapped[corners[0]];
    const glm::vec3 b = mapped[corners[1]];
    const glm::vec3 c = mapped[corners[2]];
    const glm::vec3 low = glm::min(glm::min(a, b), c);
    const glm::vec3 high = glm::max(glm::max(a, b), c);
    bool keep = true;
    if (low.z <= 0 || std::max(high.x - low.x, high.y - low.y) > large_triangle) {
      keep = large_triangle_matters({local[corners[0]], local[corners[1]], local[corners[2]]}, fronts_only,
                                    caster.cutout_part == Draw::opaque);
    } else {
      // Face space is left-handed, so a triangle that faces the light has a positive area.
      keep = !fronts_only || (b.x - a.x) * (c.y - a.y) >= (b.y - a.y) * (c.x - a.x);
      if (keep && spec_.cull == Cull::triangles) {
        const glm::ivec2 first(glm::clamp(glm::vec2(low) + (0.5F - snapping), glm::vec2(0), size));
        const glm::ivec2 end(glm::clamp(glm::vec2(high) + (0.5F + snapping), glm::vec2(0), size));
        keep = first.x < end.x && first.y < end.y && limits_.admits(low, high, low.z);
      }
    }
    if (keep) triangles.emplace_back(vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]);
  }
}

bool Culler::large_triangle_matters(const std::array<glm::vec3, 3>& corners, bool fronts_only, bool opaque) {
  const glm::dvec3 first(corners[0]);
  glm::dvec3 away = glm::cross(glm::dvec3(corners[1]) - first, glm::dvec3(corners[2]) - first);
  const double height = glm::dot(away, first);
  if (fronts_only && height < 0) return false;
  if (spec_.cull != Cull::triangles) return true;

  const FacePlan& face = target_.face;
  if (spec_.receivers == Receivers::visible) {
    // A room's own walls shadow nothing: every receiver lies on the light's side of them, or on them.
    const glm::dvec3 farthest = glm::max(away * glm::dvec3(target_.receivers->box.low) / height,
                                         away * glm::dvec3(target_.receivers->box.high) / height);
    if (farthest.x + farthest.y + farthest.z <= 1 + 0.2 / std::max(face.density.x, face.density.y))
      return false;
  }

  Polygon polygon{{corners[0], corners[1], corners[2]}, 3};
  const glm::vec2 far_corner = face.far_corner();
  for (const glm::vec4 side : {glm::vec4(1, 0, -face.corner.x, 0), glm::vec4(-1, 0, far_corner.x, 0),
                               glm::vec4(0, 1, -face.corner.y, 0), glm::vec4(0, -1, far_corner.y, 0)}) {
    polygon.clip(side);
  }
  Bounds bounds;
  for (glm::vec3& corner : std::span(polygon.corners).first(polygon.count)) {
    corner = {face.texel_of(glm::vec2(corner) / std::max(corner.z, 1e-30F)), corner.z};
    bounds.add(corner);
  }
  if (bounds.empty() || !limits_.admits(bounds.low, bounds.high, bounds.low.z)) return false;
  for (int i = 2; opaque && spec_.occlusion == Occlusion::on && i < polygon.count; ++i) {
    limits_.occlude({polygon.corners[0], polygon.corners[i - 1], polygon.corners[i]}, 0);
  }
  return true;
}

}  // namespace omnishadow
