#pragma once

#include "shadow/clearance.hpp"
#include "shadow/culling.hpp"
#include "shadow/layout.hpp"
#include "shadow/tuning.hpp"

namespace omnishadow {

/// Decides, for each frame, which faces a technique draws, where they lie and what is drawn to them.
class Planner {
 public:
  /// `max_side` is the driver's largest texture. `casters` are needed if the spec picks triangles.
  /// Throws Unsupported.
  Planner(const Scene& scene, const Clearance& clearance, std::span<const Caster> casters, const Spec& spec,
          const Tuning& tuning, int max_side);

  const MapLayout& layout() const { return layout_; }

  /// Replaces all of `frame`. `receivers` are needed if the spec says so.
  void plan(std::span<const Receiver> receivers, FramePlan& frame);

 private:
  /// One light's working memory. Each frame overwrites it.
  struct Work {
    std::array<FaceReceivers, 6> receivers;
    std::array<Picked, 6> picked;
  };

  void plan_light(const Light& light, std::span<const Receiver> receivers, Work& work, LightPlan& plan) const;
  void choose_parts(const Light& light, LightPlan& plan) const;
  void choose_triangles(const Light& light, Work& work, LightPlan& plan) const;
  void crop_faces(const Work& work, LightPlan& plan) const;

  bool fits_16_bits(const Light& light, const Work& work, const LightPlan& plan) const;

  const Scene& scene_;
  const Clearance& clearance_;
  std::span<const Caster> casters_;
  Spec spec_;
  Tuning tuning_;
  MapLayout layout_;
  std::vector<Work> work_;
};

}  // namespace omnishadow
