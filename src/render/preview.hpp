#pragma once

#include "render/recipes.hpp"
#include "render/shadow_maps.hpp"
#include "render/stage.hpp"

namespace omnishadow {

/// Every face that `frame` drew, side by side in a grey picture of at most `max_side` pixels a side.
Image preview_shadow_maps(Stage::State& stage, const Recipes& recipes, const ShadowMaps& maps,
                          const FramePlan& frame, int max_side);

}  // namespace omnishadow
