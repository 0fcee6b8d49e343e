#include "shadow/fitting.hpp"

#include <glm/geometric.hpp>

#include "shadow/face_box.hpp"

namespace omnishadow {

void sort_receivers(std::span<const Receiver> receivers, const Light& light, LitReceivers& lit) {
  std::array<glm::mat3, 6> spaces{};
  for (int face = 0; face < 6; ++face) {
    spaces[face] = face_from_world(Storage::cube, face);
    lit.faces[face].slopes.clear();
    lit.faces[face] = {std::move(lit.faces[face].slopes)};
  }
  glm::ivec2 first_cell(std::numeric_limits<int>::max());
  glm::ivec2 last_cell(-1);
  const float squared_range = 1.002F * light.range * light.range;  // Past the margin of mask.frag.
  for (const Receiver& receiver : receivers) {
    const glm::vec3 low = receiver.box.low - light.position;
    const glm::vec3 high = receiver.box.high - light.position;
    const glm::vec3 gap = glm::max(glm::max(low, -high), 0.F);
    if (glm::dot(gap, gap) > squared_range) continue;
    first_cell = glm::min(first_cell, receiver.cell);
    last_cell = glm::max(last_cell, receiver.cell);

    // A box touches a face only if it goes at least as far down that axis as it stays from the light on any.
    const float least_depth = 0.9999F * std::max(std::max(gap.x, gap.y), gap.z);
    for (int index = 0; index < 6; ++index) {
      if ((index % 2 == 0 ? high[index / 2] : -low[index / 2]) < least_depth) continue;
      const Bounds box = box_in_face(receiver.box, light.position, spaces[index]);
      const Bounds slopes = slopes_of(box, 1.0001F);
      if (slopes.empty()) continue;
      FaceReceivers& face = lit.faces[index];
      face.slopes.push_back(slopes);
      face.all_slopes.add(slopes);
      face.box.add(box);
      face.demand = std::max(face.demand, std::min(slopes.high.z, light.range) / receiver.pixel);
    }
  }
  lit.cells = last_cell.x < 0 ? Rect{} : Rect{first_cell, last_cell - first_cell + 1};
}

FacePlan fit_face(const FacePlan& whole, const FaceReceivers& receivers, Fit fit, const Tuning& tuning) {
  if (receivers.slopes.empty()) return {};
  const glm::vec2 low = glm::max(glm::vec2(receivers.all_slopes.low), -1.F);
  const glm::vec2 high = glm::min(glm::vec2(receivers.all_slopes.high), 1.F);
  const auto gutter = static_cast<float>(tuning.gutter);
  if (fit == Fit::crop) {
    // On the whole face's own grid, so that the picture stays the same.
    const glm::vec2 first = glm::floor((low + 1.F) * whole.density);
    const glm::vec2 last = glm::max(glm::ceil((high + 1.F) * whole.density), first + 1.F);
    return {{.size = glm::min(glm::ivec2(last - first + 2 * gutter), whole.tile.size)},
            whole.corner + first / whole.density,
            whole.density};
  }

  // Texels finer than half a pixel add nothing. Where cropping leaves room, a little more than the whole
  // face's density pays for the error that simplified casters add.
  constexpr float boost = 1.15F;
  constexpr float fine = 2.F;
  const glm::vec2 extent = glm::max(high - low, 1e-6F);
  const glm::vec2 room = glm::vec2(whole.tile.size) - 2 * gutter;
  const float wanted =
      std::clamp(fine * receivers.demand, std::min(whole.density.x, 8.F), boost * whole.density.x);
  const glm::vec2 density = glm::min(glm::vec2(wanted), room / extent);
  const glm::vec2 inner = glm::min(glm::ceil(extent * density), room);
  return {{.size = glm::ivec2(inner + 2 * gutter)}, low - gutter / density, density};
}

}  // namespace omnishadow
