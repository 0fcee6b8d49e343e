#pragma once

#include <span>

#include "shadow/receivers.hpp"
#include "shadow/tuning.hpp"

namespace omnishadow {

/// The side, in texels, below which no face is shrunk.
constexpr int least_face = 16;

/// A receiver in a light's range.
struct Reached {
  const Receiver* receiver = nullptr;
  float gap = 0;      ///< The most that it stays from the light along any one axis.
  bool away = false;  ///< It faces away from the light, so no caster matters to it.
};

/// A receiver as one face sees it.
struct FaceReceiver {
  Bounds box;     ///< In face space.
  Bounds slopes;  ///< As `slopes_of` gives them, widened by the error of its position.
  const Receiver* source = nullptr;
  float slack = 0;  ///< That error, in world units.
  int cell = 0;
  bool away = false;
  bool may_be_shadowed = true;
};

/// The visible receivers that look a light up in one of its faces.
struct FaceReceivers {
  std::vector<FaceReceiver> items;
  float demand = 0;  ///< The density at which a texel is nowhere wider than a pixel.
};

/// A rectangle on a tile, in texels from its origin: the least x and y, then the greatest.
using Area = glm::vec4;

inline bool meet(Area a, Area b) { return a.x <= b.z && a.y <= b.w && b.x <= a.z && b.y <= a.w; }

/// Where a receiver's lookup reads, if that reaches `footprint` texels aside.
inline Area area_read_by(const FaceReceiver& receiver, const FacePlan& face, float footprint) {
  return {face.texel_of(receiver.slopes.low) - footprint, face.texel_of(receiver.slopes.high) + footprint};
}

/// The texels of the tile that this touches.
Rect texels_read_by(const FaceReceiver& receiver, const FacePlan& face, int footprint);

/// Marks their cells too, as `Shade::shadowed` or `Shade::away`.
std::vector<Reached> find_reached(std::span<const Receiver> receivers, const Light& light,
                                  std::span<Shade> cells);

/// Replaces `face` with the receivers that may look the light up in the face of this index.
/// `error` is LookupBias::position_error, by which the lookup moves them.
void gather_receivers(std::span<const Reached> reached, const Light& light, int index, glm::vec2 error,
                      FaceReceivers& face);

/// The whole face at a lower density, if its receivers are too small on screen to show the difference.
FacePlan size_face(const FacePlan& whole, const FaceReceivers& receivers, const Tuning& tuning);

/// The part of a face, on the same grid of texels, that is read by its receivers in shadowed cells.
FacePlan crop_face(const FacePlan& face, const FaceReceivers& receivers, std::span<const Shade> cells,
                   const Tuning& tuning);

/// Narrows each of a face's bands to what those receivers read, up to `footprint` texels aside.
void trim_bands(const FacePlan& face, const FaceReceivers& receivers, std::span<const Shade> cells,
                int footprint, std::span<Rect> bands);

}  // namespace omnishadow
