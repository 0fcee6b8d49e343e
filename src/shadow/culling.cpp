#include "shadow/culling.hpp"

#include <tuple>

#include <glm/geometric.hpp>

#include "shadow/face_box.hpp"
#include "shadow/face_grid.hpp"
#include "shadow/shell.hpp"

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

Area united(Area a, Area b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.z, b.z), std::max(a.w, b.w)};
}

/// Whether a triangle in face space is seen from the light within some 4 degrees of edge-on.
bool is_steep(const std::array<glm::vec3, 3>& corners) {
  const glm::dvec3 normal =
      glm::cross(glm::dvec3(corners[1] - corners[0]), glm::dvec3(corners[2] - corners[0]));
  const glm::dvec3 centre(corners[0] + corners[1] + corners[2]);
  const double height = glm::dot(normal, centre);
  return height * height < 0.005 * glm::dot(normal, normal) * glm::dot(centre, centre);
}

/// A triangle that is large on the tile, or reaches behind the light.
struct LargeTriangle {
  glm::uvec3 vertices;
  std::array<glm::vec3, 3> corners;  ///< In face space.
  Area area;
  float depth;
};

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

    const bool fronts_do =
        spec_.facing == Facing::front && is_outside(job_.scene, caster, job_.light.position);
    holes_.clear();
    if (fronts_do) {
      for (const Bounds& hole : caster.shell.holes) holes_.push_back(area_of(slopes_in_face(hole)));
    }
    occludes_ = spec_.occlusion == Occlusion::on && caster.cutout_part == Draw::opaque;
    large_backs_.clear();
    steep_.clear();

    const auto first = static_cast<std::uint32_t>(picked_.triangles.size());
    for (const Cluster& cluster : level->clusters) {
      const Bounds slopes = slopes_in_face(cluster.bounds);
      if (spec_.cull >= Cull::clusters && !may_matter(slopes)) continue;
      Area backs_needed = fronts_do ? nowhere : everywhere;
      for (const Area& hole : holes_) {
        if (meet(hole, area_of(slopes))) backs_needed = united(backs_needed, hole);
      }
      add_cluster(*level, cluster, backs_needed);
    }
    // Slope bias pushes a steep front face behind its own back faces, which then cast the shadow in its
    // place.
    for (const LargeTriangle& back : large_backs_) {
      if (std::ranges::any_of(steep_, [&](Area steep) { return meet(steep, back.area); })) add_large(back);
    }
    const auto count = static_cast<std::uint32_t>(picked_.triangles.size() - first);
    if (count > 0) append_draw(picked_.draws, {first, count, 1U << job_.index, caster.cutout_part});
  }

  void add_cluster(const Level& level, const Cluster& cluster, Area backs_needed) {
    const std::uint32_t* vertices = &level.vertices[cluster.first_vertex];
    std::array<glm::vec3, cluster_vertices> local;   // In face space.
    std::array<glm::vec3, cluster_vertices> mapped;  // Texels and depth.
    for (int i = 0; i < cluster.vertex_count; ++i) {
      local[i] = space_ * (job_.scene.positions[vertices[i]] - job_.light.position);
      mapped[i] = {face_.texel_of(glm::vec2(local[i]) * (1 / std::max(local[i].z, 1e-20F))), local[i].z};
    }

    const std::uint8_t* corners = &level.corners[cluster.first_corner];
    for (int i = 0; i < cluster.triangle_count; ++i, corners += 3) {
      const std::array on_map{mapped[corners[0]], mapped[corners[1]], mapped[corners[2]]};
      const glm::vec3 low = glm::min(glm::min(on_map[0], on_map[1]), on_map[2]);
      const glm::vec3 high = glm::max(glm::max(on_map[0], on_map[1]), on_map[2]);
      const Area area(low.x, low.y, high.x, high.y);
      const auto triangle = [&] {
        return glm::uvec3(vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]);
      };
      if (low.z <= 1e-20F || std::max(high.x - low.x, high.y - low.y) >= FaceGrid::cell_side) {
        const Area reach = low.z > 1e-20F ? area : high.z > 0 ? everywhere : nowhere;
        sort_large({triangle(),
                    {local[corners[0]], local[corners[1]], local[corners[2]]},
                    reach,
                    std::max(low.z, 0.F)},
                   backs_needed);
        continue;
      }
      // Face space is left-handed, so a triangle that faces the light has a positive area.
      const float twice_area = (on_map[1].x - on_map[0].x) * (on_map[2].y - on_map[0].y) -
                               (on_map[1].y - on_map[0].y) * (on_map[2].x - on_map[0].x);
      if (twice_area < 0 && !meet(backs_needed, area)) continue;
      const glm::ivec4 centres = centres_in(area);
      const glm::ivec2 first(centres);
      const glm::ivec2 count = glm::ivec2(centres.z, centres.w) - first;
      const bool matters = tests_ && std::min(count.x, count.y) > 0 &&
                           (std::max(count.x, count.y) > 2 || holds_a_centre(on_map, twice_area, first)) &&
                           grid_.cast_small(first, first + count - 1, low.z);
      if (matters || !drops_) keep(triangle(), low.z);
    }
  }

  /// The texels of the tile whose centres may lie in `area`: the first column and row, then those past the
  /// last.
  glm::ivec4 centres_in(Area area) const {
    return glm::clamp(area + 0.5F + Area(-snapping, -snapping, snapping, snapping), Area(0),
                      Area(face_.tile.size, face_.tile.size));
  }

  void sort_large(const LargeTriangle& triangle, Area backs_needed) {
    const glm::ivec4 centres = centres_in(triangle.area);
    if (drops_ && (centres.x >= centres.z || centres.y >= centres.w)) return;
    const auto& [a, b, c] = triangle.corners;
    const bool back = glm::dot(glm::dvec3(a), glm::cross(glm::dvec3(b - a), glm::dvec3(c - a))) < 0;
    if (back && backs_needed != everywhere && !meet(backs_needed, triangle.area)) {
      large_backs_.push_back(triangle);
    } else if (add_large(triangle) && !back && is_steep(triangle.corners)) {
      if (steep_.size() < 32) steep_.push_back(nowhere);
      steep_.back() = united(steep_.back(), triangle.area);
    }
  }

  bool add_large(const LargeTriangle& triangle) {
    const Area& area = triangle.area;
    const float depth =
        tests_ ? grid_.cast(triangle.corners, {area.x, area.y}, {area.z, area.w}, triangle.depth, occludes_)
               : 0;
    if (drops_ && depth >= vast) return false;
    keep(triangle.vertices, depth);
    return true;
  }

  void keep(glm::uvec3 triangle, float depth) {
    picked_.nearest = std::min(picked_.nearest, depth);
    picked_.triangles.push_back(triangle);
  }

  const CullJob& job_;
  const Spec& spec_;
  FacePlan face_;
  float half_extent_ = face_.half_extent();
  glm::mat3 space_;
  FaceGrid& grid_;
  Picked& picked_;
  bool drops_ = spec_.cull == Cull::triangles;
  bool tests_ = drops_ || spec_.occlusion == Occlusion::on || spec_.receivers == Receivers::shadowed;

  // Of the caster in hand.
  bool occludes_ = false;
  std::vector<Area> holes_;
  std::vector<Area> steep_;
  std::vector<LargeTriangle> large_backs_;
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
