#pragma once

#include "render/recipes.hpp"
#include "render/shadow_maps.hpp"
#include "render/stage.hpp"

namespace omnishadow {

/// Draws a frame's plan into the shadow maps.
class ShadowPass {
 public:
  ShadowPass(Stage::State& stage, const Spec& spec, const Tuning& tuning, const Recipes& recipes,
             const ShadowMaps& maps);

  /// Also settles the plan's probes.
  void draw(FramePlan& frame, Counters& counters) const;

 private:
  /// Fills the tiles with the opaque casters, drawn on the CPU.
  void upload_opaque(FramePlan& frame, Counters& counters) const;
  void start_page(const FramePlan& frame, int page, int face, Counters& counters) const;
  void draw_face(const Light& light, const LightPlan& plan, int face, bool cutouts_only,
                 Counters& counters) const;
  void draw_all_faces(const Light& light, const LightPlan& plan, Counters& counters) const;
  void submit(const Light& light, const LightPlan& plan, std::span<const glm::mat4> projections,
              const std::vector<Draw>& draws, Counters& counters) const;

  Stage::State& stage_;
  const Spec& spec_;
  const Tuning& tuning_;
  const ShadowMaps& maps_;
  ProgramPair programs_;
  gl::Buffer picked_triangles_;
  gl::VertexArray picked_array_;
};

}  // namespace omnishadow
