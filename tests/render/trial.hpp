#pragma once

#include <string>
#include <vector>

#include "render/renderer.hpp"
#include "score/score.hpp"

namespace omnishadow {

/// A room with shadows across every kind of face border, 320x180. `scale` and `shift` move all of it.
/// `lights` replaces the items of its `light` array.
std::string yard(double scale = 1, double shift = 0, const std::string& lights = "");

/// A scene on a device, beside its ray-traced truth.
class Trial {
 public:
  Trial(Device& device, const std::string& toml);
  Trial(Device& device, Scene source);

  Renderer renderer(const std::string& spec) { return {stage_, parse_spec(spec, scene.shadow_size)}; }
  Image mask(const std::string& spec) { return renderer(spec).mask(0); }
  Scores score(const Image& mask, int light = 0) const { return scorers[light].score(mask).sums.scores(); }
  Scores score(const std::string& spec) { return score(mask(spec)); }

  /// The judged pixels at which two masks of the first light differ by more than `levels`.
  int differences(const Image& a, const Image& b, int levels) const;

  Scene scene;
  std::vector<Scorer> scorers;

 private:
  Stage stage_;
};

}  // namespace omnishadow
