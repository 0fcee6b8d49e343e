#include <algorithm>

#include "shadow/umbrae.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shadow/umbrae_simd.cpp"
#include <hwy/foreach_target.h>

#include "shadow/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace omnishadow::HWY_NAMESPACE {

bool touch(const Umbrae& umbrae, const FaceReceiver& receiver, glm::vec3 light) {
  const Hull& hull = receiver.source->hull;
  const Area read = area_read_by(receiver, umbrae.face, umbrae.footprint);
  const Points centre = all(hull.centre - light);
  const auto most = [&](const Points& plane) HWY_ATTR {
    return dot(plane, centre) + Abs(dot(plane, all(hull.axes[0]))) + Abs(dot(plane, all(hull.axes[1]))) +
           Abs(dot(plane, all(hull.axes[2])));
  };
  const Lanes behind = all(least_shadowed_sum(umbrae.face.density));
  for (int first = 0; first < umbrae.count; first += lanes) {
    const auto side = [&](int index) HWY_ATTR { return load(&umbrae.areas[index][first]); };
    LaneMask falls = And(And(And(side(0) <= all(read.z), side(1) <= all(read.w)),
                             And(side(2) >= all(read.x), side(3) >= all(read.y))),
                         first_lanes(umbrae.count - first));
    if (hn::AllFalse(Reals(), falls)) continue;
    falls = And(falls, most(load(umbrae.planes[3], first)) > behind);
    for (int edge = 0; edge < 3 && !hn::AllFalse(Reals(), falls); ++edge) {
      const Points plane = load(umbrae.planes[edge], first);
      falls = And(falls, most(plane) >= (Abs(plane.x) + Abs(plane.y) + Abs(plane.z)) * all(-receiver.slack));
    }
    if (!hn::AllFalse(Reals(), falls)) return true;
  }
  return false;
}

}  // namespace omnishadow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace omnishadow {

HWY_EXPORT(touch);

void Umbrae::reset(const FacePlan& plan, const glm::mat3& face_from_world, int reach) {
  face = plan;
  space = face_from_world;
  footprint = static_cast<float>(reach);
  count = 0;
}

bool Umbrae::wants(const TriangleWeights& weights, float depth) const {
  const double least_texels = count * count / 10000.0;
  const double least_width = least_texels * depth / face.density;
  // From an edge to the opposite corner, that corner's weight rises to its inverse depth.
  const auto is_wide = [&](const glm::dvec3& weight) {
    return (std::abs(weight.x) + std::abs(weight.y)) * least_width < 1;
  };
  return count < capacity && std::ranges::all_of(weights.corners, is_wide);
}

void Umbrae::add(const TriangleWeights& weights, Area area) {
  for (int index = 0; index < 4; ++index) {
    glm::vec3 plane(index < 3 ? weights.corners[index] : weights.sum());
    if (index < 3) plane.z += (std::abs(plane.x) + std::abs(plane.y)) * footprint / face.density;
    plane = plane * space;
    for (int axis = 0; axis < 3; ++axis) planes[index][axis][count] = plane[axis];
    areas[index][count] = area[index];
  }
  ++count;
}

bool Umbrae::touch(const FaceReceiver& receiver, glm::vec3 light) const {
  return count > 0 && HWY_DYNAMIC_DISPATCH(touch)(*this, receiver, light);
}

}  // namespace omnishadow
#endif
