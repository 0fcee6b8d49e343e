#include "shadow/layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "base/error.hpp"

namespace omnishadow {
namespace {

int divide_up(int total, int share) { return (total + share - 1) / share; }

/// Rows of tiles, tallest first. Each row holds at least as many as a grid of whole faces would, so all fit.
void pack_rows(std::vector<Rect*>& tiles, int width) {
  std::ranges::stable_sort(tiles, std::greater{}, [](const Rect* tile) { return tile->size.y; });
  glm::ivec2 next{};
  int row_height = 0;
  for (Rect* tile : tiles) {
    if (next.x + tile->size.x > width) next = {0, next.y + std::exchange(row_height, 0)};
    tile->origin = next;
    next.x += tile->size.x;
    row_height = std::max(row_height, tile->size.y);
  }
}

}  // namespace

MapLayout lay_out_maps(Storage storage, int tile_side, int lights, int max_side, bool narrow) {
  const bool cube = storage == Storage::cube;
  const int faces = cube ? 1 : face_count(storage);
  const int across = max_side / tile_side;
  const int most_lights = cube ? std::min(across, 1) : across * across / faces;
  if (most_lights == 0) {
    throw Unsupported(fmt::format("textures of {} texels a side (the driver's limit is {})",
                                  tile_side * static_cast<int>(std::ceil(std::sqrt(faces))), max_side));
  }
  MapLayout layout{.cube = cube, .tile_side = tile_side, .pages = divide_up(lights, most_lights)};
  if (lights == 0) return layout;
  layout.lights_a_page = divide_up(lights, layout.pages);
  const int tiles = layout.lights_a_page * faces;
  const int columns = narrow ? divide_up(tiles, across) : static_cast<int>(std::ceil(std::sqrt(tiles)));
  layout.page_size = glm::ivec2(columns, divide_up(tiles, columns)) * tile_side;
  return layout;
}

void place_tiles(const MapLayout& layout, std::vector<LightPlan>& lights) {
  std::vector<std::vector<Rect*>> pages(layout.pages);
  int placed = 0;
  for (LightPlan& light : lights) {
    light.page = -1;
    for (FacePlan& face : light.faces) {
      if (face.tile.empty()) continue;
      if (light.page < 0) light.page = placed++ / layout.lights_a_page;
      pages[light.page].push_back(&face.tile);
    }
  }
  if (layout.cube) return;
  for (std::vector<Rect*>& tiles : pages) pack_rows(tiles, layout.page_size.x);
}

std::vector<Rect> join_tiles(std::vector<Rect> tiles) {
  std::ranges::sort(tiles, {}, [](const Rect& tile) { return std::pair(tile.origin.y, tile.origin.x); });
  std::vector<Rect> joined;
  for (const Rect& tile : tiles) {
    // Along a row, tiles touch and get no taller.
    if (joined.empty() || joined.back().origin.y != tile.origin.y ||
        4 * tile.size.y < 3 * joined.back().size.y) {
      joined.push_back(tile);
    } else {
      joined.back().size.x += tile.size.x;
    }
  }
  return joined;
}

}  // namespace omnishadow
