#include "shadow/culling.hpp"

#include <tuple>

#include "shadow/face_box.hpp"
#include "shadow/face_grid.hpp"
#include "shadow/frustum.hpp"

namespace omnishadow {
namespace {

/// How far a rasteriser may move a vertex, in texels: half a step of the coarsest grid that GL allows.
constexpr float snapping = 1.F / 32;

/// A rectangle on the tile: the least x and y, then the greatest.
using Area = glm::vec4;
constexpr float vast = 1e30F;
const Area nowhere(vast, vast, -vast, -vast);
const Area everywhere = -nowhere;

bool meet(Area a, Area b) { return a.x <= b.z && a.y <= b.w && b.x <= a.z && b.y <= a.w; }

/// Whether a triangle of twice this signed `area` may hold a texel centre from `first` to one past it.
bool holds_a_centre(const std::array<glm::vec3, 3>& corners, float area, glm::ivec2 first) {
  glm::vec4 margin(vast);
  for (int i = 0; i < 3; ++i) {
    const glm::vec2 edge = glm::vec2(corners[(i + 1) % 3] - corners[i]) * std::copysign(1.F, area);
    const glm::vec2 to = glm::vec2(first) + 0.5F - glm::vec2(corners[i]);
    const float inside = edge.x * to.y - edge.y * to.x + snapping * (std::abs(edge.x) + std::abs(edge.y));
    margin = glm::min(margin, inside + glm::vec4(0, -edge.y, edge.x, edge.x - edge.y));
  }
  return std::max(std::max(margin.x, margin.y), std::max(margin.z, margin.w)) >= 0;
}

class Picker {
 public:
  Picker(const CullJob& job, FaceGrid& grid, Picked& picked)
      : job_(job),
        spec_(job.spec),
        face_(job.face),
        space_(face_from_world(Storage::cube, job.index)),
        grid_(grid),
        picked_(picked) {}

  void pick() {
    std::vector<std::pair<Bounds, const Caster*>> in_face;
    for (const Caster* caster : job_.casters) {
      const Bounds slopes = slopes_in_face(caster->bounds);
      if (spec_.cull == Cull::none || may_matter(slopes)) in_face.emplace_back(slopes, caster);
    }
    const bool occlusion = spec_.occlusion == Occlusion::on;
    if (occlusion) {
      std::ranges::sort(in_face, {}, [](const auto& entry) {
        return std::tuple(entry.second->cutout_part, entry.first.low.z, entry.second);
      });
    }
    for (const auto& [slopes, caster] : in_face) {
      if (!occlusion || may_matter(slopes)) add_caster(*caster, slopes.low.z);
    }
  }

 private:
  Bounds slopes_in_face(const Bounds& box) const {
    return slopes_of(box_in_face(box, job_.light.position, space_), half_extent_);
  }

  Area area_of(const Bounds& slopes) const {
    return slopes.empty() ? nowhere : Area(face_.texel_of(slopes.low), face_.texel_of(slopes.high));
  }

  bool may_matter(const Bounds& slopes) const {
    const Area area = area_of(slopes);
    return meet(area, {0, 0, face_.tile.size}) &&
           grid_.admits({area.x, area.y}, {area.z, area.w}, slopes.low.z);
  }

  void add_caster(const Caster& caster, float depth) {
    const Level* level = caster.levels.data();
    while (spec_.simplify > 0 && level != &caster.levels.back() &&
           level[1].error * face_.density <= spec_.simplify * depth)
      ++level;

    // From outside a surface, a ray that misses its holes meets a front face first.
    holes_.assign(1, everywhere);
    if (spec_.facing == Facing::front && !caster.shell.bounds.empty() &&
        distance_to(caster.shell.bounds, job_.light.position) > 0) {
      holes_.clear();
      for (const Bounds& hole : caster.shell.holes) holes_.push_back(area_of(slopes_in_face(hole)));
    }

    const auto first = static_cast<std::uint32_t>(picked_.triangles.size());
    for (const Cluster& cluster : level->clusters) {
      const Bounds slopes = slopes_in_face(cluster.bounds);
      if (spec_.cull >= Cull::clusters && !may_matter(slopes)) continue;
      Area backs_needed = nowhere;
      for (const Area& hole : holes_) {
        if (meet(hole, area_of(slopes)))
          backs_needed = {glm::min(glm::vec2(backs_needed), glm::vec2(hole)),
                          std::max(backs_needed.z, hole.z), std::max(backs_needed.w, hole.w)};
      }
      add_cluster(*level, cluster, spec_.facing == Facing::both ? everywhere : backs_needed,
                  caster.cutout_part == Draw::opaque);
    }
    const auto count = static_cast<std::uint32_t>(picked_.triangles.size() - first);
    if (count > 0) append_draw(picked_.draws, {first, count, 1U << job_.index, caster.cutout_part});
  }

  void add_cluster(const Level& level, const Cluster& cluster, Area backs_needed, bool opaque) {
    const std::uint32_t* vertices = &level.vertices[cluster.first_vertex];
    std::array<glm::vec3, cluster_vertices> local;   // In face space.
    std::array<glm::vec3, cluster_vertices> mapped;  // Texels and depth.
    for (int i = 0; i < cluster.vertex_count; ++i) {
      local[i] = space_ * (job_.scene.positions[vertices[i]] - job_.light.position);
      mapped[i] = {face_.texel_of(glm::vec2(local[i]) * (1 / std::max(local[i].z, 1e-20F))), local[i].z};
    }

    const bool drop = spec_.cull == Cull::triangles;
    const bool test = drop || spec_.occlusion == Occlusion::on || spec_.receivers == Receivers::shadowed;
    const glm::vec2 size(face_.tile.size);
    const std::uint8_t* corners = &level.corners[cluster.first_corner];
    for (int i = 0; i < cluster.triangle_count; ++i, corners += 3) {
      const std::array on_map{mapped[corners[0]], mapped[corners[1]], mapped[corners[2]]};
      const auto in_face = [&] {
        return std::array{local[corners[0]], local[corners[1]], local[corners[2]]};
      };
      glm::vec3 low = glm::min(glm::min(on_map[0], on_map[1]), on_map[2]);
      glm::vec3 high = glm::max(glm::max(on_map[0], on_map[1]), on_map[2]);
      // Face space is left-handed, so a triangle that faces the light has a positive area.
      float area = (on_map[1].x - on_map[0].x) * (on_map[2].y - on_map[0].y) -
                   (on_map[1].y - on_map[0].y) * (on_map[2].x - on_map[0].x);
      if (low.z <= 1e-20F) {
        const auto [a, b, c] = in_face();
        area = glm::dot(a, glm::cross(b - a, c - a));
        low = glm::vec3(0);
        high = high.z > 0 ? glm::vec3(size, high.z) : low;
      }
      if (area < 0 && !meet(backs_needed, {glm::vec2(low), glm::vec2(high)})) continue;

      float depth = 0;
      if (test) {
        const glm::ivec2 first(glm::clamp(glm::vec2(low) + (0.5F - snapping), glm::vec2(0), size));
        const glm::ivec2 end(glm::clamp(glm::vec2(high) + (0.5F + snapping), glm::vec2(0), size));
        const int extent = std::max(end.x - first.x, end.y - first.y);
        depth = vast;
        if (first.x < end.x && first.y < end.y) {
          if (extent > FaceGrid::cell_side || low.z == 0) {
            depth = grid_.cast(in_face(), low, high, low.z, opaque && spec_.occlusion == Occlusion::on);
          } else if ((extent > 2 || holds_a_centre(on_map, area, first)) &&
                     grid_.cast_small(first, end - 1, low.z)) {
            depth = low.z;
          }
        }
      }
      if (drop && depth >= vast) continue;
      picked_.nearest = std::min(picked_.nearest, depth);
      picked_.triangles.emplace_back(vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]);
    }
  }

  const CullJob& job_;
  const Spec& spec_;
  FacePlan face_;
  float half_extent_ = face_.half_extent();
  glm::mat3 space_;
  FaceGrid& grid_;
  Picked& picked_;
  std::vector<Area> holes_;
};

}  // namespace

void pick_triangles(const CullJob& job, Picked& picked) {
  picked.triangles.clear();
  picked.draws.clear();
  picked.nearest = job.light.range;
  if (job.face.tile.empty()) return;
  thread_local FaceGrid grid;  // Only its memory is kept.
  grid.reset(job.face, job.light.range, job.spec.receivers == Receivers::all ? nullptr : &job.receivers,
             job.tuning.footprint);
  Picker(job, grid, picked).pick();
  if (job.spec.receivers != Receivers::shadowed) return;
  for (FaceReceiver& receiver : job.receivers.items) receiver.may_be_shadowed = grid.may_shadow(receiver);
}

}  // namespace omnishadow
