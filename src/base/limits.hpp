#pragma once

#include <cstdint>

/// What omnishadow refuses at once, before it allocates.
namespace omnishadow::limits {

constexpr int image_side = 8192;
constexpr int least_map_size = 4;
constexpr int map_size = 8192;
constexpr int lights = 256;
constexpr std::uint64_t triangles = 50'000'000;
constexpr int copies = 1'000'000;    ///< Of one object in a scene file.
constexpr double coordinate = 1e10;  ///< From the camera and lights; a product of three must fit a float.
constexpr std::uint64_t shadow_bytes = std::uint64_t{4} << 30;  ///< One technique's shadow maps.
constexpr std::uint64_t mask_bytes = std::uint64_t{2} << 30;    ///< Pixels times lights.

}  // namespace omnishadow::limits
