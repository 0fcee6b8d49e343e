#pragma once

#include <span>

#include "shadow/casters.hpp"
#include "shadow/depth_limits.hpp"

namespace omnishadow {

/// Picks the level of each caster for a face, and the triangles of it that can matter there.
class Culler {
 public:
  Culler(const Scene& scene, const Spec& spec, const Tuning& tuning, std::span<const Caster> casters);

  /// Appends the triangles of every face of `plan` to `triangles`, and their draws to the plan.
  void choose(const Light& light, const LitReceivers& lit, LightPlan& plan,
              std::vector<glm::uvec3>& triangles);

 private:
  /// The face in hand.
  struct Target {
    glm::vec3 light;
    glm::mat3 face_from_world;
    FacePlan face;
    float half_extent;
    const FaceReceivers* receivers;
  };

  void choose_for_face(unsigned face_bit, std::vector<Draw>& draws, std::vector<glm::uvec3>& triangles);
  bool may_matter(const Bounds& slopes) const;
  Bounds slopes_in_face(const Bounds& box) const;
  void add_cluster(const Caster& caster, const Level& level, const Cluster& cluster, bool fronts_only,
                   std::vector<glm::uvec3>& triangles);
  bool large_triangle_matters(const std::array<glm::vec3, 3>& corners, bool fronts_only, bool opaque);

  const Scene& scene_;
  Spec spec_;
  Tuning tuning_;
  std::span<const Caster> casters_;
  Target target_{};
  DepthLimits limits_;
  std::vector<const Caster*> in_range_;
  std::vector<std::pair<Bounds, const Caster*>> in_face_;
};

}  // namespace omnishadow
