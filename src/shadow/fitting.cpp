#include "shadow/fitting.hpp"

#include <glm/geometric.hpp>

#include "shadow/face_box.hpp"

namespace omnishadow {

void sort_receivers(std::span<const Receiver> receivers, const Light& light,
                    std::array<FaceReceivers, 6>& faces, std::vector<Shade>& cells) {
  std::array<glm::mat3, 6> spaces{};
  for (int index = 0; index < 6; ++index) {
    spaces[index] = face_from_world(Storage::cube, index);
    faces[index].items.clear();
    faces[index].demand = 0;
  }
  const float squared_range = 1.002F * light.range * light.range;  // Past the margin of mask.frag.
  for (const Receiver& receiver : receivers) {
    const glm::vec3 low = receiver.box.low - light.position;
    const glm::vec3 high = receiver.box.high - light.position;
    const glm::vec3 gap = glm::max(glm::max(low, -high), 0.F);
    if (glm::dot(gap, gap) > squared_range) continue;
    const bool away = glm::dot(receiver.normal, low) > 0;
    cells[receiver.cell] = away ? Shade::away : Shade::shadowed;
    if (away) continue;

    // A box touches a face only if it goes at least as far down that axis as it stays from the light on any.
    const float least_depth = 0.9999F * std::max(std::max(gap.x, gap.y), gap.z);
    for (int index = 0; index < 6; ++index) {
      if ((index % 2 == 0 ? high[index / 2] : -low[index / 2]) < least_depth) continue;
      const Bounds box = box_in_face(receiver.box, light.position, spaces[index]);
      const Bounds slopes = slopes_of(box, 1.0001F);
      if (slopes.empty()) continue;
      faces[index].items.push_back({box, slopes, receiver.cell});
      faces[index].demand =
          std::max(faces[index].demand, std::min(slopes.high.z, light.range) / receiver.pixel);
    }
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
