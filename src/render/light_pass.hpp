#pragma once

#include "render/recipes.hpp"
#include "render/shadow_maps.hpp"
#include "render/stage.hpp"

namespace omnishadow {

/// Meets what the camera sees with the lights, to make a mask or the lit frame.
class LightPass {
 public:
  LightPass(Stage::State& stage, const Spec& spec, const Tuning& tuning, const Recipes& recipes,
            const ShadowMaps& maps);

  /// Deferred shading needs the G-buffer; forward shading is its own camera pass.
  void draw_frame(const FramePlan& frame, Counters& counters);
  /// Needs the G-buffer. Unless `whole`, it writes only the pixels that the light may reach.
  void draw_mask(const FramePlan& frame, int light, bool whole, Counters& counters);

 private:
  /// One light, and what is to be made of it.
  struct Job {
    const Light& light;
    const LightPlan& plan;
    Output output = Output::color;
    bool lead = false;  ///< It is the frame's first, brings the ambient term, and must cover every pixel.
  };

  /// Where a draw gets its shadow term.
  enum class Term { lit, dark, looked_up };

  const ProgramPair& programs(const Job& job, bool shadows);
  void set_uniforms(const gl::Program& program, const Job& job, Term term) const;
  void draw_forward(const Job& job, Counters& counters);
  void draw_deferred(const Job& job, Counters& counters);
  /// In a mask that was cleared to lit, darkens what faces away from the light in cells that get no lookup.
  void darken_backs(const Job& job, Counters& counters);
  Cover cover_of(std::span<const Shade> cells, Shade shade) const;
  void draw(const Job& job, const Cover& cover, Term term, Counters& counters);

  Stage::State& stage_;
  const Spec& spec_;
  const Tuning& tuning_;
  const Recipes& recipes_;
  const ShadowMaps& maps_;
  bool forward_;
  Rect picture_;
  Screen screen_;
  std::map<ReceiverVariant, ProgramPair> programs_;
};

}  // namespace omnishadow
