#pragma once

#include <span>

#include "shadow/receivers.hpp"
#include "shadow/tuning.hpp"

namespace omnishadow {

/// The visible receivers that look a light up in one of its faces.
struct FaceReceivers {
  std::vector<Bounds> slopes;  ///< Of each, as `slopes_of` gives them.
  Bounds all_slopes;
  Bounds box;        ///< Round all of them, in face space.
  float demand = 0;  ///< The density at which a texel is nowhere wider than a pixel.
};

/// What one light reaches of the visible receivers.
struct LitReceivers {
  std::array<FaceReceivers, 6> faces;
  Rect cells;
};

/// Replaces `lit`, keeping its memory.
void sort_receivers(std::span<const Receiver> receivers, const Light& light, LitReceivers& lit);

/// The part of a `whole` face that its receivers read, at the density that `fit` asks for. Its tile is no
/// larger.
FacePlan fit_face(const FacePlan& whole, const FaceReceivers& receivers, Fit fit, const Tuning& tuning);

}  // namespace omnishadow
