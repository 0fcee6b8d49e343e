#pragma once

#include <span>

#include "shadow/casters.hpp"
#include "shadow/fitting.hpp"

namespace omnishadow {

/// A caster that may fall on a face, at the level that would be drawn there.
struct Candidate {
  const Caster* caster;
  const Level* level;
  Bounds slopes;  ///< As `slopes_of` gives them.
};

/// One face of one light, and what might be drawn to it.
struct CullJob {
  const Scene& scene;
  const Spec& spec;
  const Tuning& tuning;
  const Light& light;
  int index;
  const FacePlan& face;
  FaceReceivers& receivers;  ///< With `receivers=shadowed`, each learns whether it may be.
};

struct Picked {
  std::vector<glm::uvec3> triangles;
  std::vector<Draw> draws;
  Bounds cutouts;     ///< Round the slopes of those that have holes.
  float nearest = 0;  ///< Nothing that matters has a smaller depth.
};

/// Replaces `candidates` with those of `casters` that reach the face's tile, in the order to draw them.
void find_candidates(const CullJob& job, std::span<const Caster* const> casters,
                     std::vector<Candidate>& candidates);

/// Picks those of their triangles that can matter. Safe on any thread.
void pick_triangles(const CullJob& job, std::span<const Candidate> candidates, Picked& picked);

}  // namespace omnishadow
