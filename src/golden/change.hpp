#pragma once

#include <cstdint>

#include "image/mask.hpp"

namespace omnishadow {

/// How many pixels of an image two CPUs or Embree versions may trace differently.
std::uint64_t negligible_pixels(std::uint64_t image_pixels);

/// How two tracings of one light differ.
struct GoldenChange {
  std::uint64_t pixels = 0;  ///< Of the golden; all of them where the size differs.
  /// No more than CPUs or Embree versions differ by: a few pixels, nearly all on an edge.
  bool negligible = false;
};

GoldenChange compare_goldens(const LightTruth& before, const LightTruth& after);

/// `after` in grey, with pixels that grew darker in red and lighter in blue. Both are of one size.
Image change_picture(const Image& before, const Image& after);

}  // namespace omnishadow
