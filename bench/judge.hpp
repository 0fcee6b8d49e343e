#pragma once

#include <map>
#include <string>
#include <vector>

#include "render/renderer.hpp"
#include "score/score.hpp"

namespace omnishadow::bench {

/// What one technique's timed code really draws.
struct Finding {
  Scores scores;
  std::vector<std::string> faults;  ///< Why its times mean nothing; empty if they stand.
};

/// Holds a scene's ray-traced truth, to make sure that no technique wins by drawing nothing.
class Judge {
 public:
  /// Traces the scene. Throws InputError if no pixel is judged.
  explicit Judge(const Scene& scene);

  /// Scores the masks of the renderer's current shadow maps.
  Scores score(Renderer& renderer) const;

  /// Spoils all that the renderer has drawn, reruns the three phases, and checks what they leave.
  /// `none` is only scored.
  Finding examine(Stage& stage, Renderer& renderer, const Spec& spec);

 private:
  /// `none`'s frame from the technique's own shaders, whose lighting a user may have changed.
  const Image& unshadowed_frame(Stage& stage, const Spec& spec);

  std::map<std::pair<std::filesystem::path, Shading>, Image> unshadowed_;
  std::vector<Scorer> scorers_;
  bool shadows_show_ = false;  ///< If not, a right frame is the same as `none`'s.
};

}  // namespace omnishadow::bench
