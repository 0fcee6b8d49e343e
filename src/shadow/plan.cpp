#include "shadow/plan.hpp"

#include <algorithm>

#include <glm/matrix.hpp>

namespace omnishadow {

FacePlan whole_face(int size, int gutter) {
  const float density = static_cast<float>(size) / 2;
  return {
      {.size = glm::ivec2(size + 2 * gutter)}, glm::vec2(-1 - static_cast<float>(gutter) / density), density};
}

bool has_cutouts(const LightPlan& plan) {
  return std::ranges::any_of(plan.draws, [](const Draw& draw) { return draw.cutout_part != Draw::opaque; });
}

std::vector<Rect> bands_of(const LightPlan& plan, int face) {
  if (!plan.bands[face].empty()) return plan.bands[face];
  const glm::ivec2 size = plan.faces[face].tile.size;
  std::vector<Rect> bands;
  for (int top = 0; top < size.y; top += band_rows)
    bands.push_back({{0, top}, {size.x, std::min(band_rows, size.y - top)}});
  return bands;
}

void append_draw(std::vector<Draw>& draws, const Draw& draw) {
  if (!draws.empty()) {
    Draw& last = draws.back();
    if (last.first_triangle + last.triangle_count == draw.first_triangle && last.faces == draw.faces &&
        last.cutout_part == draw.cutout_part) {
      last.triangle_count += draw.triangle_count;
      return;
    }
  }
  draws.push_back(draw);
}

glm::mat3 face_from_world(Storage storage, int face) {
  static const std::array<glm::mat3, 6> world_from_face{{
      {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}},
      {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
      {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
      {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
      {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},
      {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
  }};
  return glm::transpose(world_from_face[storage == Storage::paraboloid ? face + 2 : face]);
}

glm::mat4 clip_from_light(Storage storage, const LightPlan& light, int face) {
  const FacePlan& plan = light.faces[face];
  if (plan.tile.empty()) return glm::mat4(1);
  const glm::vec2 scale = 2.F * plan.density / glm::vec2(plan.tile.size);
  const glm::vec2 shift = -1.F - plan.corner * scale;
  const glm::mat4 clip_from_face{
      {scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {shift, 1, 1}, {0, 0, -2 * light.near, 0}};
  return clip_from_face * glm::mat4(face_from_world(storage, face));
}

}  // namespace omnishadow
