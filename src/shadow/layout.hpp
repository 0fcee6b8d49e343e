#pragma once

#include <vector>

#include "shadow/plan.hpp"

namespace omnishadow {

/// The textures that hold a technique's faces: a cube for each light, or atlas pages that lights share.
struct MapLayout {
  bool cube = false;
  int tile_side = 0;  ///< A whole face with its gutter; no tile is larger.
  glm::ivec2 page_size{};
  int pages = 0;
  int lights_a_page = 1;
};

/// The fewest textures of at most `max_side` texels a side. Throws Unsupported if one light's faces need
/// more. They are about square, unless they are to be as `narrow` as may be.
MapLayout lay_out_maps(Storage storage, int tile_side, int lights, int max_side, bool narrow = false);

/// Gives each light that has a face a page, and each of its tiles a place there, in rows from the origin.
void place_tiles(const MapLayout& layout, std::vector<LightPlan>& lights);

/// Fewer rectangles that cover these placed tiles, and little else.
std::vector<Rect> join_tiles(std::vector<Rect> tiles);

}  // namespace omnishadow
