#pragma once

#include <string_view>

#include "scene/scene.hpp"
#include "spec/spec.hpp"

namespace omnishadow {

/// What a filter's file declares about itself.
struct FilterShape {
  float reach = 0;  ///< Texels from the receiver to its farthest tap.
  int taps = 1;
  bool nearest = false;
};

/// Reads the FILTER_ defines of a filter's source. Throws InputError, naming `file`, if one is missing or
/// bad.
FilterShape read_filter_shape(std::string_view source, std::string_view file);

/// A technique's settings in texels, with each `auto` resolved.
struct Tuning {
  float slope = 0;
  float normal = 0;
  float grazing = 0;  ///< With `plane=on`, what is added to `normal` under a grazing light.
  float pull = 0;     ///< Towards the light; it is what `bias=auto` means, and spares inside corners.
  int footprint = 0;  ///< Texels from a receiver to the farthest one that its lookup may read.
  int gutter = 0;
};

Tuning resolve_tuning(const Spec& spec, const FilterShape& filter);

/// The rasteriser's constant bias, in units of `depth`. `auto` covers rounding to it, or the arithmetic if
/// that is coarser.
float depth_offset(const Spec& spec, Depth depth);

/// What the lookup moves a receiver by, apart from the normal offset in texels.
struct LookupBias {
  float constant = 0;
  float relative = 0;  ///< A share of the receiver's distance from the light.
  glm::vec2
      position_error{};  ///< Added to the normal offset: world units, and a share of the camera's depth.
};

LookupBias lookup_bias(const Spec& spec, const Tuning& tuning, const Camera& camera, const Light& light,
                       int subpixel_bits);

}  // namespace omnishadow
