#include "shadow/fitting.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "shadow/face_box.hpp"

namespace omnishadow {

std::vector<Reached> find_reached(std::span<const Receiver> receivers, const Light& light,
                                  std::span<Shade> cells) {
  std::vector<Reached> reached;
  reached.reserve(receivers.size());
  const float range_squared = 1.002F * light.range * light.range;  // Past the margin of mask.frag.
  for (const Receiver& receiver : receivers) {
    const glm::vec3 gap =
        glm::max(glm::max(receiver.box.low - light.position, light.position - receiver.box.high), 0.F);
    if (glm::dot(gap, gap) > range_squared) continue;
    const bool away = glm::dot(receiver.normal, receiver.hull.centre - light.position) > 0;
    cells[receiver.cell] = away ? Shade::away : Shade::shadowed;
    reached.push_back({&receiver, std::max(std::max(gap.x, gap.y), gap.z), away});
  }
  return reached;
}

void gather_receivers(std::span<const Reached> reached, const Light& light, int index, glm::vec2 error,
                      FaceReceivers& face) {
  face.items.clear();
  face.demand = 0;
  const glm::mat3 space = face_from_world(Storage::cube, index);
  const int axis = index / 2;
  for (const auto& [receiver, gap, away] : reached) {
    const float slack = error.x + error.y * receiver->depth + receiver->noise;
    const float deepest = slack + (index % 2 == 0 ? receiver->box.high[axis] - light.position[axis]
                                                  : light.position[axis] - receiver->box.low[axis]);
    // A box touches a face only if it goes at least as far down that axis as it stays from the light on any.
    if (deepest <= 0 || deepest + slack < 0.9999F * gap) continue;
    const Bounds box = box_in_face(receiver->box, light.position, space);
    const Bounds slopes = slopes_of({box.low - slack, box.high + slack}, 1.0001F);
    if (slopes.empty()) continue;
    face.items.push_back({box, slopes, receiver, slack, receiver->cell, away});
    if (!away) face.demand = std::max(face.demand, std::min(slopes.high.z, light.range) / receiver->pixel);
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

Rect texels_read_by(const FaceReceiver& receiver, const FacePlan& face, int footprint) {
  const glm::vec2 last(face.tile.size - 1);
  const glm::ivec4 ends(
      glm::clamp(area_read_by(receiver, face, static_cast<float>(footprint)), Area(0), Area(last, last)));
  return {{ends.x, ends.y}, {ends.z + 1 - ends.x, ends.w + 1 - ends.y}};
}

void trim_bands(const FacePlan& face, const FaceReceivers& receivers, std::span<const Shade> cells,
                int footprint, std::span<Rect> bands) {
  std::vector<glm::ivec2> ends(bands.size(), {face.tile.size.x, 0});
  for (const FaceReceiver& receiver : receivers.items) {
    if (cells[receiver.cell] != Shade::shadowed) continue;
    const auto [origin, size] = texels_read_by(receiver, face, footprint);
    for (int band = origin.y / band_rows; band * band_rows < origin.y + size.y; ++band)
      ends[band] = {std::min(ends[band].x, origin.x), std::max(ends[band].y, origin.x + size.x)};
  }
  for (std::size_t band = 0; band < bands.size(); ++band) {
    bands[band].origin.x = ends[band].x;
    bands[band].size.x = std::max(0, ends[band].y - ends[band].x);
  }
}

}  // namespace omnishadow
