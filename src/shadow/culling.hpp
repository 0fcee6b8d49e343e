#pragma once

#include <span>

#include "shadow/casters.hpp"
#include "shadow/fitting.hpp"

namespace omnishadow {

/// One face of one light, and what might be drawn to it.
struct CullJob {
  const Scene& scene;
  const Spec& spec;
  const Tuning& tuning;
  const Light& light;
  std::span<const Caster* const> casters;
  int index;
  const FacePlan& face;
  FaceReceivers& receivers;  ///< With `receivers=shadowed`, each learns whether it may be.
};

struct Picked {
  std::vector<glm::uvec3> triangles;
  std::vector<Draw> draws;
  float nearest = 0;  ///< Nothing that matters has a smaller depth.
};

/// Picks the level of each caster, and the triangles of it that can matter. Safe on any thread.
void pick_triangles(const CullJob& job, Picked& picked);

}  // namespace omnishadow
