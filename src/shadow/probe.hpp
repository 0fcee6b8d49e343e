#pragma once

#include <atomic>

#include "shadow/fitting.hpp"
#include "shadow/scan.hpp"

// Where the CPU holds both the map and the picture's depths, it can tell that a cell has no shadow's edge in
// it for a fraction of what a software renderer spends on that cell's lookups.
namespace omnishadow {

/// One for each shadowed cell that has a receiver on the face. `cutouts` bounds the slopes of those on it.
std::vector<CellProbe> list_probes(int index, const FacePlan& face, const FaceReceivers& receivers,
                                   std::span<const Shade> cells, const Tuning& tuning, const Bounds& cutouts);

/// What a cell's pixels were not sure to be.
enum Doubt : unsigned { maybe_shadowed = 1, maybe_lit = 2 };
using Doubts = std::atomic<std::uint8_t>;

/// One drawn face, and how the lookup meets it.
struct Probe {
  Canvas canvas;
  DepthRows map;
  glm::vec3 camera;  ///< Its position.
  glm::mat3 rays;    ///< As `ray_from_pixel`.
  float range;       ///< The light's.
  LookupBias bias;
  std::span<const CellDepths> depths;
  int columns;  ///< Of cells.
};

/// Adds to each cell's `doubts` those of its pixels that are in the light's range and on this face.
void probe_cells(const Probe& probe, std::span<const CellProbe> cells, std::span<Doubts> doubts);

/// Gathers, face by face, what the probes find in one frame.
class CellVerdicts {
 public:
  explicit CellVerdicts(FramePlan& frame);

  /// Probes the cells that the plan lists for the face. Safe on any thread.
  void probe(int light, int face, const Probe& probe);

  /// Takes the lookup from each cell of the plan that is sure to be all lit or all dark.
  void settle();

 private:
  FramePlan& frame_;
  std::vector<std::vector<Doubts>> doubts_;  ///< For each light and cell.
};

}  // namespace omnishadow
