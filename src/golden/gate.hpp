#pragma once

#include <span>
#include <string>
#include <vector>

#include "golden/budget.hpp"

namespace omnishadow {

/// How far past its budget a score may go, for what the GL specifications leave to the driver.
struct Margin {
  double share;   ///< Of the budget.
  double pixels;  ///< On top of that, in fully wrong pixels.

  double limit(double budget_pixels) const { return budget_pixels * (1 + share) + pixels; }
};

constexpr Margin light_margin{.share = 0.03, .pixels = 8};  ///< For each score of one light.
constexpr Margin tile_margin{.share = 0.25, .pixels = 4};   ///< For `leak` and `acne` in one tile.

/// How many pixels may change sides where a rasteriser snaps the camera's vertices to 2^-bits of a pixel: the
/// length of all the golden's boundaries, times the mean snap of a quarter step. It widens `light_margin`. No
/// fixed margin would do: the 4 bits that GL allows move the scores as much as a real fault does with 8.
double snapping_pixels(const Image& golden, int subpixel_bits);

/// One light that is worse than its budget.
struct Overrun {
  int light = 0;
  std::string message;  ///< Names the score, the budget, the limit and the place.
};

/// The gate: at most one overrun for each light. The budget must be for this scene's lights.
/// `snapping` has each light's `snapping_pixels`, or is empty.
std::vector<Overrun> find_overruns(std::span<const MaskScore> lights, const Budget& budget,
                                   std::span<const double> snapping = {});

/// Why `measured` is worse than `budget` by more than the margin, or nothing. It pairs tiles by rank and not
/// by place, and takes the lights together if their number differs, so it also holds across an edit to the
/// scene.
std::string why_worse(const Budget& measured, const Budget& budget);

}  // namespace omnishadow
