#include "shadow/tuning.hpp"

#include <cmath>
#include <sstream>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "shadow/view.hpp"

namespace omnishadow {

FilterShape read_filter_shape(std::string_view source, std::string_view file) {
  FilterShape shape{.reach = -1, .taps = -1};
  std::istringstream lines{std::string(source)};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string directive;
    std::string name;
    if (!(words >> directive >> name) || directive != "#define") continue;
    if (name == "FILTER_REACH" && !(words >> shape.reach)) shape.reach = -1;
    if (name == "FILTER_TAPS" && !(words >> shape.taps)) shape.taps = -1;
    if (name == "FILTER_NEAREST") shape.nearest = true;
  }
  if (!(shape.reach >= 0 && shape.reach <= 32)) {
    throw InputError(
        fmt::format("{}: a filter needs a line such as \"#define FILTER_REACH 1.5\": the texels, from 0 to "
                    "32, to its farthest tap",
                    file));
  }
  if (shape.taps < 0) {
    throw InputError(fmt::format(
        "{}: a filter needs a line such as \"#define FILTER_TAPS 4\": how many taps it takes", file));
  }
  return shape;
}

Tuning resolve_tuning(const Spec& spec, const FilterShape& filter) {
  // A tap reads texels whose centres lie up to `spread` from it along each axis. The slope bias must cover
  // that on the receiver's own plane, and the whole reach where a tap crosses an inside corner on to another
  // plane.
  const float spread = filter.nearest ? 0.5F : 1.F;
  const Tuning usual =
      spec.plane == Plane::on
          ? Tuning{.slope = 0.5F + 0.5F * spread, .normal = 0.05F, .grazing = 0.35F, .pull = 0.25F + spread}
          : Tuning{.slope = 1.5F * spread, .normal = 0.2F + 0.1F * spread, .pull = 0.5F + spread};
  Tuning tuning{.slope = spec.slope.value_or(usual.slope + 1.25F * filter.reach),
                .normal = spec.normal.value_or(usual.normal),
                .grazing = usual.grazing,
                .pull = spec.bias ? 0 : usual.pull};
  // Near a face's corner, a step along the normal moves a point by up to root 2 times as many texels.
  tuning.footprint =
      static_cast<int>(std::ceil(filter.reach + spread + 1.5F * (std::abs(tuning.normal) + tuning.grazing)));
  tuning.gutter = spec.storage == Storage::cube ? 0 : spec.gutter.value_or(tuning.footprint);
  return tuning;
}

float depth_offset(const Spec& spec, Depth depth) {
  return spec.offset.value_or(depth == Depth::log16 ? 0.75F : depth == Depth::d16 ? 1.5F : 8.F);
}

LookupBias lookup_bias(const Spec& spec, const Tuning& tuning, const Camera& camera, const Light& light,
                       int subpixel_bits) {
  constexpr float rounding = 1e-6F;  // Some ten float operations' worth.
  LookupBias bias{
      .constant = spec.bias.value_or(spec.depth == Depth::rgba8 ? std::ldexp(light.range, -30) : 0),
      .relative = tuning.pull * 2 / static_cast<float>(spec.size)};
  if (!spec.normal) {
    // The camera pass snaps vertices to a fraction of a pixel, which moves a surface by a quarter of that
    // step on average. A 128th of a pixel is the least that is allowed for.
    const float pixel = glm::length(ray_from_pixel(camera)[0]);
    bias.position_error = {rounding * glm::distance(camera.position, light.position),
                           rounding + std::ldexp(pixel, -std::min(subpixel_bits + 2, 7))};
  }
  return bias;
}

}  // namespace omnishadow
