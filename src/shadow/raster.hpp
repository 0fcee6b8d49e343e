#pragma once

#include <functional>

#include "scene/scene.hpp"
#include "shadow/scan.hpp"

namespace omnishadow {

/// Takes the texels, row by row, of a rectangle of one page.
using DepthSink = std::function<void(int page, const Rect& area, const std::uint16_t* texels)>;

/// Draws the opaque triangles that a plan has picked for its atlas, in 16-bit depth and on every core. Each
/// texel of each tile goes to `sink` once, on the caller's thread.
void rasterise(const Scene& scene, const FramePlan& frame, DepthBias bias, const DepthSink& sink);

}  // namespace omnishadow
