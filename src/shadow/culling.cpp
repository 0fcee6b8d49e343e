#include "shadow/culling.hpp"

#include <algorithm>
#include <tuple>

#include <glm/geometric.hpp>

#include "shadow/distance.hpp"
#include "shadow/face_box.hpp"
#include "shadow/shell.hpp"
#include "shadow/sieve.hpp"
#include "shadow/umbrae.hpp"

namespace omnishadow {
namespace {

constexpr float vast = 1e30F;
const Area nowhere(vast, vast, -vast, -vast);
const Area everywhere = -nowhere;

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

/// Where boxes in the world fall on a face's tile.
class FaceView {
 public:
  explicit FaceView(const CullJob& job)
      : light_(job.light.position), face_(job.face), space_(face_from_world(Storage::cube, job.index)) {}

  const glm::mat3& space() const { return space_; }

  Bounds slopes(const Bounds& box) const { return slopes_of(box_in_face(box, light_, space_), half_extent_); }

  Area area(const Bounds& slopes) const {
    return slopes.empty() ? nowhere : Area(face_.texel_of(slopes.low), face_.texel_of(slopes.high));
  }

  bool on_tile(Area area) const { return meet(area, {0, 0, face_.tile.size}); }

 private:
  glm::vec3 light_;
  FacePlan face_;
  glm::mat3 space_;
  float half_extent_ = face_.half_extent();
};

class Picker {
 public:
  Picker(const CullJob& job, FaceGrid& grid, Umbrae& umbrae, Picked& picked)
      : job_(job), spec_(job.spec), view_(job), grid_(grid), umbrae_(umbrae), picked_(picked) {}

  void add(const Candidate& candidate) {
    const bool tested = spec_.cull != Cull::none || spec_.occlusion == Occlusion::on;
    if (tested && !may_matter(candidate.slopes)) return;
    add_caster(*candidate.caster, *candidate.level);
    if (candidate.caster->cutout_part != Draw::opaque) picked_.cutouts.add(candidate.slopes);
  }

 private:
  bool may_matter(const Bounds& slopes) const {
    const Area area = view_.area(slopes);
    return view_.on_tile(area) && grid_.admits(area, slopes.low.z);
  }

  void add_caster(const Caster& caster, const Level& level) {
    const bool fronts_do =
        spec_.facing == Facing::front && is_outside(job_.scene, caster, job_.light.position);
    holes_.clear();
    if (fronts_do) {
      for (const Bounds& hole : caster.shell.holes) holes_.push_back(view_.area(view_.slopes(hole)));
    }
    occludes_ = spec_.occlusion == Occlusion::on && caster.cutout_part == Draw::opaque;
    large_backs_.clear();
    steep_.clear();

    const auto first = static_cast<std::uint32_t>(picked_.triangles.size());
    for (const Cluster& cluster : level.clusters) {
      const Bounds slopes = view_.slopes(cluster.bounds);
      if (spec_.cull >= Cull::clusters && !may_matter(slopes)) continue;
      Area backs_needed = fronts_do ? nowhere : everywhere;
      for (const Area& hole : holes_) {
        if (meet(hole, view_.area(slopes))) backs_needed = united(backs_needed, hole);
      }
      add_cluster(level, cluster, backs_needed);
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
    sift_cluster({job_.scene.positions.data(), job_.light.position, view_.space(), grid_, tests_, drops_},
                 level, cluster, backs_needed, sifted_);
    picked_.triangles.insert(picked_.triangles.end(), sifted_.small.begin(),
                             sifted_.small.begin() + sifted_.small_count);
    picked_.nearest = std::min(picked_.nearest, sifted_.nearest);
    for (int index = 0; index < sifted_.large_count; ++index) sort_large(sifted_.large[index], backs_needed);
  }

  void sort_large(const LargeTriangle& triangle, Area backs_needed) {
    if (triangle.depth == 0 &&
        std::isinf(room_before(corners_of(job_.scene, triangle.vertices), job_.light.position)))
      return;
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
    const float depth = tests_ ? cast(triangle) : 0;
    if (drops_ && depth >= vast) return false;
    picked_.nearest = std::min(picked_.nearest, depth);
    picked_.triangles.push_back(triangle.vertices);
    return true;
  }

  /// As FaceGrid::cast.
  float cast(const LargeTriangle& triangle) {
    const std::optional<TriangleWeights> weights = weights_of(triangle.corners);
    if (!weights) return vast;
    const bool wide = umbrae_.wants(*weights, triangle.depth);
    const float depth = grid_.cast(*weights, triangle.area, triangle.depth, occludes_, !wide);
    if (wide && depth < vast) umbrae_.add(*weights, triangle.area);
    return depth;
  }

  const CullJob& job_;
  const Spec& spec_;
  FaceView view_;
  FaceGrid& grid_;
  Umbrae& umbrae_;
  Picked& picked_;
  bool drops_ = spec_.cull == Cull::triangles;
  bool tests_ = drops_ || spec_.occlusion == Occlusion::on || spec_.receivers == Receivers::shadowed;

  Sifted sifted_;

  // Of the caster in hand.
  bool occludes_ = false;
  std::vector<Area> holes_;
  std::vector<Area> steep_;
  std::vector<LargeTriangle> large_backs_;
};

}  // namespace

void find_candidates(const CullJob& job, std::span<const Caster* const> casters,
                     std::vector<Candidate>& candidates) {
  candidates.clear();
  if (job.face.tile.empty()) return;
  const FaceView view(job);
  for (const Caster* caster : casters) {
    const Bounds slopes = view.slopes(caster->bounds);
    if (job.spec.cull != Cull::none && !view.on_tile(view.area(slopes))) continue;
    const Level* level = caster->levels.data();
    while (job.spec.simplify > 0 && level != &caster->levels.back() &&
           level[1].error * job.face.density <= job.spec.simplify * slopes.low.z)
      ++level;
    candidates.push_back({caster, level, slopes});
  }
  if (job.spec.occlusion == Occlusion::off) return;
  std::ranges::sort(candidates, {}, [](const Candidate& candidate) {
    return std::tuple(candidate.caster->cutout_part, candidate.slopes.low.z, candidate.caster);
  });
}

void pick_triangles(const CullJob& job, std::span<const Candidate> candidates, Picked& picked) {
  picked.triangles.clear();
  picked.draws.clear();
  picked.cutouts = {};
  picked.nearest = job.light.range;
  if (job.face.tile.empty()) return;
  thread_local FaceGrid grid;  // Only its memory is kept.
  grid.reset(job.face, job.light.range, job.spec.receivers == Receivers::all ? nullptr : &job.receivers,
             job.tuning.footprint);
  thread_local Umbrae umbrae;
  umbrae.reset(job.face, face_from_world(Storage::cube, job.index), job.tuning.footprint);
  Picker picker(job, grid, umbrae, picked);
  for (const Candidate& candidate : candidates) picker.add(candidate);
  if (job.spec.receivers != Receivers::shadowed) return;
  for (FaceReceiver& receiver : job.receivers.items) {
    receiver.may_be_shadowed =
        !receiver.away && (grid.shades(receiver) || umbrae.touch(receiver, job.light.position));
  }
}

}  // namespace omnishadow
