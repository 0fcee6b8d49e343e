#pragma once

#include "shadow/clearance.hpp"
#include "shadow/layout.hpp"
#include "shadow/tuning.hpp"

namespace omnishadow {

/// Decides, for each frame, which faces a technique draws, where they lie and what is drawn to them.
class Planner {
 public:
  /// `max_side` is the driver's largest texture. Throws Unsupported.
  Planner(const Scene& scene, const Clearance& clearance, const Spec& spec, const Tuning& tuning,
          int max_side);

  const MapLayout& layout() const { return layout_; }

  /// Replaces all of `frame`.
  void plan(FramePlan& frame) const;

 private:
  void plan_light(const Light& light, LightPlan& plan) const;
  void choose_parts(const Light& light, LightPlan& plan) const;

  const Scene& scene_;
  const Clearance& clearance_;
  Spec spec_;
  Tuning tuning_;
  MapLayout layout_;
};

}  // namespace omnishadow
