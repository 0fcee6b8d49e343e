#pragma once

#include <algorithm>
#include <vector>

#include "shadow/fitting.hpp"

namespace omnishadow {

/// A coarse grid over a face's tile, which knows where casters can still change what is seen, and where some
/// have. Places are in texels from the tile's origin.
class FaceGrid {
 public:
  /// Anything within `range` matters or, given `receivers`, anything in front of one, whose lookup reads up
  /// to `footprint` texels aside.
  void reset(const FacePlan& face, float range, const FaceReceivers* receivers, int footprint);

  /// Whether something at `depth` within the rectangle may matter.
  bool admits(glm::vec2 low, glm::vec2 high, float depth) const {
    const glm::ivec4 span = span_of(low, high);
    for (int y = span.y; y <= span.w; ++y) {
      for (int x = span.x; x <= span.z; ++x) {
        if (depth < limits_[y * size_.x + x]) return true;
      }
    }
    return false;
  }

  /// The same for a small triangle whose texels are at most a cell apart; notes where it may cast a shadow.
  bool cast_small(glm::ivec2 first_texel, glm::ivec2 last_texel, float depth) {
    const glm::ivec2 first = first_texel >> cell_bits;
    const glm::ivec2 last = last_texel >> cell_bits;
    unsigned matters = 0;
    for (const int index : {first.y * size_.x + first.x, first.y * size_.x + last.x,
                            last.y * size_.x + first.x, last.y * size_.x + last.x}) {
      const unsigned nearer = depth < limits_[index] ? 1 : 0;
      cast_[index] |= nearer;
      matters |= nearer;
    }
    return matters != 0;
  }

  /// The same for any triangle, given in face space, within the rectangle and no nearer than `depth`. If it
  /// `occludes`, what lies behind the cells that it covers stops mattering. Returns the least depth at which
  /// it matters, or infinity.
  float cast(const std::array<glm::vec3, 3>& corners, glm::vec2 low, glm::vec2 high, float depth,
             bool occludes);

  /// Whether a caster was noted where this receiver's lookup reads.
  bool may_shadow(const FaceReceiver& receiver) const;

  static constexpr int cell_bits = 4;
  static constexpr int cell_side = 1 << cell_bits;

 private:
  /// The first column and row of cells, then the last.
  glm::ivec4 span_of(glm::vec2 low, glm::vec2 high) const {
    const glm::vec2 most(size_ - 1);
    return {glm::clamp(glm::vec4(low, high) * (1.F / cell_side), glm::vec4(0), glm::vec4(most, most))};
  }
  glm::ivec4 span_of(const FaceReceiver& receiver) const {
    return span_of(face_.texel_of(receiver.slopes.low) - footprint_,
                   face_.texel_of(receiver.slopes.high) + footprint_);
  }

  FacePlan face_;
  float footprint_ = 0;
  glm::ivec2 size_{};
  std::vector<float> limits_;      ///< The depth past which nothing matters.
  std::vector<Bounds> receivers_;  ///< Round those that read the cell, in face space; none without receivers.
  std::vector<std::uint16_t> cast_;  ///< Whether a caster was noted.
};

}  // namespace omnishadow
