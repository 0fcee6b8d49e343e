#pragma once

#include <functional>

#include "render/renderer.hpp"

namespace omnishadow::bench {

/// Techniques on a stage share its G-buffer, and one that finds another's kind there draws its own. That is
/// no part of `shadow_pass` or `sampling`, so it must not happen on the clock. This returns the step to take
/// before timing either. Call it just after the renderer's `shadow_pass`.
std::function<void()> gbuffer_readier(Stage& stage, Renderer& renderer);

}  // namespace omnishadow::bench
