#pragma once

#include <cstdint>

#include "image/image.hpp"

namespace omnishadow {

/// The three values of a golden.
namespace visibility {
constexpr std::uint8_t shadowed = 0;
constexpr std::uint8_t not_judged = 128;
constexpr std::uint8_t lit = 255;
}  // namespace visibility

/// All that scoring needs to know of one light: two grey images of the camera's size.
struct LightTruth {
  Image golden;  ///< `light-N.png`: only the values of `visibility`.
  Image seams;   ///< 255 at each judged pixel within 1 degree of a cube-face border, else 0.

  bool operator==(const LightTruth&) const = default;
};

}  // namespace omnishadow
