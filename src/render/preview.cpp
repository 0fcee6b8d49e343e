#include "render/preview.hpp"

#include "render/commands.hpp"
#include "shadow/distance.hpp"

namespace omnishadow {

Image preview_shadow_maps(Stage::State& stage, const Recipes& recipes, const ShadowMaps& maps,
                          const FramePlan& frame, int max_side) {
  const MapLayout& layout = maps.layout();
  if (layout.pages == 0) return Image::filled(1, 1, 1, 255);

  // The picture is the atlas that would hold every page; 40 tiles a side hold the most lights.
  std::vector<LightPlan> shown = frame.lights;
  const bool as_stored = !layout.cube && layout.pages == 1 && layout.page_size.x >= layout.page_size.y;
  if (!as_stored)
    place_tiles(
        lay_out_maps(Storage::atlas, layout.tile_side, static_cast<int>(shown.size()), 40 * layout.tile_side),
        shown);
  glm::ivec2 extent(1);
  for (const LightPlan& light : shown) {
    for (const FacePlan& face : light.faces) extent = glm::max(extent, face.tile.origin + face.tile.size);
  }
  max_side = std::min(max_side, stage.device.context.features().max_texture_size);
  const double scale = std::min(1.0, static_cast<double>(max_side) / std::max(extent.x, extent.y));
  const auto scaled = [&](glm::ivec2 texel) { return glm::ivec2(glm::round(glm::dvec2(texel) * scale)); };

  const gl::Texture picture({.format = gl::r8, .size = glm::max(scaled(extent), 1)});
  const gl::Framebuffer target({&picture});
  target.bind();
  clear_target(0.F, {});
  const gl::Program& program = stage.device.program(recipes.preview());
  program.use();
  Counters unused;
  for (std::size_t index = 0; index < shown.size(); ++index) {
    const Light& light = stage.scene.lights[index];
    const LightPlan& plan = frame.lights[index];
    if (plan.page < 0) continue;
    maps.bind(program, light, plan);
    maps.set_readable(plan.page, true);
    program.set("white_distance",
                std::min(light.range, farthest_distance(stage.scene.bounds, light.position)));
    for (int face = 0; face < 6; ++face) {
      const Rect& from = plan.faces[face].tile;
      const Rect& cell = shown[index].faces[face].tile;
      const Rect to{scaled(cell.origin), scaled(cell.origin + cell.size) - scaled(cell.origin)};
      if (to.empty()) continue;
      const glm::vec2 page(layout.page_size);
      const glm::vec2 step = glm::vec2(from.size) / glm::vec2(to.size) / page;
      program.set("source_step", step);
      program.set("source_origin", glm::vec2(from.origin) / page - glm::vec2(to.origin) * step);
      program.set("face", face);
      std::vector<Rect> drawn = bands_of(plan, face);
      const auto placed = [&](glm::ivec2 texel) {
        return to.origin + glm::ivec2(glm::round(glm::dvec2(texel * to.size) / glm::dvec2(from.size)));
      };
      for (Rect& band : drawn)
        band = {placed(band.origin), placed(band.origin + band.size) - placed(band.origin)};
      std::erase_if(drawn, std::mem_fn(&Rect::empty));
      stage.device.draw(cover_rects(drawn, stage.device.screen(target.size())), unused);
    }
    maps.set_readable(plan.page, false);
  }
  return target.read_grey();
}

}  // namespace omnishadow
