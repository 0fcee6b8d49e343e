#pragma once

#include "render/recipes.hpp"
#include "render/shadow_maps.hpp"
#include "render/stage.hpp"

namespace omnishadow {

/// Meets what the camera sees with the lights, deferred or forward, to make a mask or the lit frame.
class LightPass {
 public:
  LightPass(Stage::State& stage, const Spec& spec, const Tuning& tuning, const Recipes& recipes,
            const ShadowMaps& maps);

  /// Needs the G-buffer. Unless `whole`, it writes only the pixels that the light may reach.
  void draw_mask(const FramePlan& frame, int light, bool whole, Counters& counters);
  /// Deferred shading needs the G-buffer; forward shading is its own camera pass.
  void draw_frame(const FramePlan& frame, Counters& counters);

 private:
  const ProgramPair& programs(const ReceiverVariant& variant);
  /// One light over the bound target. With `ambient` it is the frame's first, and must cover every pixel.
  void draw_light(const Light& light, const LightPlan& plan, bool lighting, bool ambient, Counters& counters);

  Stage::State& stage_;
  const Spec& spec_;
  const Tuning& tuning_;
  const Recipes& recipes_;
  const ShadowMaps& maps_;
  bool forward_;
  std::map<ReceiverVariant, ProgramPair> programs_;
};

}  // namespace omnishadow
