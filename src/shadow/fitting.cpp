#include "shadow/fitting.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "shadow/face_box.hpp"

namespace omnishadow {
namespace {

/// How far the receiver stays from the light along each axis.
glm::vec3 gap_of(const Receiver& receiver, const Light& light) {
  return glm::max(glm::max(receiver.box.low - light.position, light.position - receiver.box.high), 0.F);
}

bool is_in_range(glm::vec3 gap, const Light& light) {
  return glm::dot(gap, gap) <= 1.002F * light.range * light.range;  // Past the margin of mask.frag.
}

bool faces_away(const Receiver& receiver, const Light& light) {
  return glm::dot(receiver.normal, receiver.box.low - light.position) > 0;
}

}  // namespace

void mark_reach(std::span<const Receiver> receivers, const Light& light, std::span<Shade> cells) {
  for (const Receiver& receiver : receivers) {
    if (is_in_range(gap_of(receiver, light), light))
      cells[receiver.cell] = faces_away(receiver, light) ? Shade::away : Shade::shadowed;
  }
}

void gather_receivers(std::span<const Receiver> receivers, const Light& light, int index, glm::vec2 error,
                      FaceReceivers& face) {
  face.items.clear();
  face.demand = 0;
  const glm::mat3 space = face_from_world(Storage::cube, index);
  const int axis = index / 2;
  for (const Receiver& receiver : receivers) {
    const float lift = error.x + error.y * receiver.depth;
    const float deepest = lift + (index % 2 == 0 ? receiver.box.high[axis] - light.position[axis]
                                                 : light.position[axis] - receiver.box.low[axis]);
    if (deepest <= 0) continue;
    // A box touches a face only if it goes at least as far down that axis as it stays from the light on any.
    const glm::vec3 gap = gap_of(receiver, light);
    if (deepest + lift < 0.9999F * std::max(std::max(gap.x, gap.y), gap.z) || !is_in_range(gap, light))
      continue;
    const Bounds box = box_in_face(receiver.box, light.position, space);
    const Bounds slopes = slopes_of({box.low - lift, box.high + lift}, 1.0001F);
    if (slopes.empty()) continue;
    const bool away = faces_away(receiver, light);
    face.items.push_back({box, slopes, receiver.cell, away});
    if (!away) face.demand = std::max(face.demand, std::min(slopes.high.z, light.range) / receiver.pixel);
  }
}

FacePlan size_face(const FacePlan& whole, const FaceReceivers& receivers, const Tuning& tuning) {
  // Error keeps falling with the texel until that is far finer than a pixel: half a pixel can cost 40% more.
  const float density = std::min(whole.density, std::max(std::ceil(8 * receivers.demand), least_face / 2.F));
  return whole_face(static_cast<int>(2 * density), tuning.gutter);
}

FacePlan crop_face(const FacePlan& face, const FaceReceivers& receivers, std::span<const Shade> cells,
                   const Tuning& tuning) {
  Bounds slopes;
  for (const FaceReceiver& receiver : receivers.items) {
    if (cells[receiver.cell] == Shade::shadowed) slopes.add(receiver.slopes);
  }
  if (slopes.empty()) return {};
  const auto gutter = static_cast<float>(tuning.gutter);
  const glm::vec2 size(face.tile.size);
  const glm::vec2 first =
      glm::clamp(glm::floor(face.texel_of(slopes.low)) - gutter, glm::vec2(0), size - 1.F);
  const glm::vec2 end = glm::clamp(glm::ceil(face.texel_of(slopes.high)) + gutter, first + 1.F, size);
  return {{.size = end - first}, face.corner + first / face.density, face.density};
}

}  // namespace omnishadow
