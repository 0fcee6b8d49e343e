#pragma once

#include "bench/clock.hpp"
#include "render/renderer.hpp"

namespace omnishadow::bench {

/// Whether `second` takes less time than `first`, by the median of a few pairs that fit in `seconds`.
bool is_quicker(const Work& second, const Work& first, const Clocks& clocks, double seconds);

/// `none` in the form whose frame is the quickest here, since a floor must lie under every technique. That
/// depends on the driver and on the view, so it spends up to `seconds` on finding out.
Spec leanest_floor(Spec none, Stage& stage, const Scene& scene, const Clocks& clocks, double seconds);

}  // namespace omnishadow::bench
