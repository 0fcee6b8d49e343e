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
  /// Its `raster` is settled. Throws Unsupported.
  Planner(const Scene& scene, const Clearance& clearance, std::span<const Caster> casters, const Spec& spec,
          const Tuning& tuning, int max_side, int subpixel_bits);

  const MapLayout& layout() const { return layout_; }

  /// Replaces all of `frame`. `receivers` are needed if the spec says so.
  void plan(std::span<const Receiver> receivers, FramePlan& frame);

 private:
  /// One face's working memory. Each frame overwrites it.
  struct FaceWork {
    FaceReceivers receivers;
    FacePlan whole;  ///< Before it is cropped.
    std::vector<Candidate> candidates;
    Picked picked;
  };
  using Work = std::array<FaceWork, 6>;

  void plan_light(const Light& light, std::span<const Receiver> receivers, Work& work, LightPlan& plan) const;
  void choose_parts(const Light& light, LightPlan& plan) const;
  void choose_triangles(const Light& light, Work& work, LightPlan& plan) const;
  /// Leaves the lookup, and the texels for it, only to the cells that a picked triangle may shadow.
  void narrow_to_shadowed(const Work& work, LightPlan& plan) const;
  /// The cells, with none shadowed whose pixels' places are too uncertain to tell which texels they read.
  static std::vector<Shade> cells_to_probe(const Work& work, const LightPlan& plan);
  CullJob cull_job(const Light& light, int face, Work& work, const LightPlan& plan) const;

  /// For `depth=auto`.
  bool suits_16_bits(const Light& light, const Work& work, const LightPlan& plan) const;

  const Scene& scene_;
  const Clearance& clearance_;
  std::span<const Caster> casters_;
  Spec spec_;
  Tuning tuning_;
  int subpixel_bits_;
  MapLayout layout_;
  std::vector<Work> work_;
};

}  // namespace omnishadow
