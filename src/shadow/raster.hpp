#pragma once

#include <functional>

#include "scene/scene.hpp"
#include "shadow/scan.hpp"

namespace omnishadow {

/// Takes the texels of a rectangle of one page.
using DepthSink = std::function<void(int page, const Rect& area, DepthRows rows)>;
/// Is shown a whole tile once it is drawn, on any thread.
using TileReader = std::function<void(int light, int face, const Canvas& canvas, DepthRows rows)>;

/// Draws the opaque triangles that a plan has picked for its atlas, in 16-bit depth and on every core. Each
/// texel of the plan's bands goes to `sink` once, on the caller's thread.
void rasterise(const Scene& scene, const FramePlan& frame, DepthBias bias, const DepthSink& sink,
               const TileReader& reader);

}  // namespace omnishadow
