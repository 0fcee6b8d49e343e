#pragma once

#include <vector>

#include "scene/scene.hpp"

namespace omnishadow {

/// Finds how much room there is round a point, so that a near plane can be as far as possible and clip
/// nothing.
class Clearance {
 public:
  enum class Among { everything, casters };

  explicit Clearance(const Scene& scene);

  /// A distance of at most `limit` within which no triangle lies, and at least a third of the largest such.
  /// Triangles that pass through the point, to within rounding, are seen edge-on and do not count.
  float around(glm::vec3 point, Among among, float limit) const;

 private:
  const Scene& scene_;
  std::vector<std::vector<Bounds>> runs_;  ///< For each part, the bounds of each run of its triangles.
};

}  // namespace omnishadow
