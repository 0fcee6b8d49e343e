#include "bench/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "truth/truth.hpp"

namespace omnishadow::bench {
namespace {

// These tell a technique that works, however coarsely, from one that does not. Quality is for `error` to
// show.
constexpr double least_contrast = 0.1;  // Between the mask's mean where the truth is lit and where it is not.
constexpr double least_area = 0.005;    // Of lit and of shadowed pixels, for that to mean anything.
constexpr double most_mismatch = 0.01;  // Of the pixels of two pictures that should be the same.
constexpr int rounding = 3;             // In 255ths.

/// The mask's sum and the count of pixels, where the truth is lit and where it is shadowed.
struct Contrast {
  std::array<std::uint64_t, 256> sums{};  // By the golden's value.
  std::array<std::uint64_t, 256> counts{};

  void add(const Image& golden, const Image& mask) {
    for (std::size_t i = 0; i < golden.bytes.size(); ++i) {
      sums[golden.bytes[i]] += mask.bytes[i];
      ++counts[golden.bytes[i]];
    }
  }
  double mean(std::uint8_t truth) const {
    return static_cast<double>(sums[truth]) / 255 / static_cast<double>(counts[truth]);
  }
  bool has(std::uint8_t truth) const {
    const auto judged = static_cast<double>(counts[visibility::lit] + counts[visibility::shadowed]);
    return static_cast<double>(counts[truth]) >= least_area * judged;
  }
  /// A kind of pixel that the scene hardly has is taken to be right.
  double value() const {
    return (has(visibility::lit) ? mean(visibility::lit) : 1) -
           (has(visibility::shadowed) ? mean(visibility::shadowed) : 0);
  }
};

/// The share of pixels in which a channel differs by more than rounding.
double mismatch(const Image& a, const Image& b) {
  if (a == b) return 0;
  std::size_t different = 0;
  for (std::size_t pixel = 0; pixel < a.bytes.size(); pixel += a.channels) {
    bool differs = false;
    for (int c = 0; c < a.channels; ++c)
      differs |= std::abs(a.bytes[pixel + c] - b.bytes[pixel + c]) > rounding;
    different += differs ? 1 : 0;
  }
  return static_cast<double>(different) / a.width / a.height;
}

Image fresh_frame(Renderer& renderer) {
  renderer.spoil();
  renderer.frame();
  return renderer.last_frame();
}

}  // namespace

Judge::Judge(const Scene& scene) {
  for (const LightTruth& light : trace_truth(scene).lights) scorers_.emplace_back(light);
  shadows_show_ =
      scene.shadow_strength > 0 && std::ranges::all_of(scene.lights, [](const Light& light) {
        return light.intensity * glm::max(light.color.r, glm::max(light.color.g, light.color.b)) > 0;
      });
}

Scores Judge::score(Renderer& renderer) const {
  ErrorSums sums;
  for (std::size_t light = 0; light < scorers_.size(); ++light) {
    sums += scorers_[light].score(renderer.mask(static_cast<int>(light))).sums;
  }
  return sums.scores();
}

const Image& Judge::unshadowed_frame(Stage& stage, const Spec& spec) {
  Image& frame = unshadowed_[{spec.shaders, spec.shading}];
  if (frame.bytes.empty()) {
    // In the technique's own shading: the other would round differently.
    Renderer renderer(stage, {.storage = Storage::none, .shading = spec.shading, .shaders = spec.shaders});
    frame = fresh_frame(renderer);
  }
  return frame;
}

Finding Judge::examine(Stage& stage, Renderer& renderer, const Spec& spec) {
  renderer.spoil();
  renderer.shadow_pass();
  renderer.sampling();
  const Image sampled = renderer.last_mask();

  // `sampling` leaves only the last light's mask, so that one is scored as it was left.
  ErrorSums sums;
  Contrast contrast;
  for (std::size_t light = 0; light < scorers_.size(); ++light) {
    const Image mask = light + 1 == scorers_.size() ? sampled : renderer.mask(static_cast<int>(light));
    sums += scorers_[light].score(mask).sums;
    contrast.add(scorers_[light].golden(), mask);
  }
  Finding finding{.scores = sums.scores()};
  if (spec.storage == Storage::none) return finding;
  if (contrast.value() < least_contrast) {
    finding.faults.push_back(
        fmt::format("its masks do not follow the shadows: error {:.2f}%", 100 * finding.scores.error));
  }

  const Image expected = renderer.shaded();
  const Image frame = fresh_frame(renderer);
  if (const double share = mismatch(frame, expected); share > most_mismatch) {
    finding.faults.push_back(fmt::format(
        "its frame differs in {:.1f}% of the pixels from the picture lit with its shadow maps", 100 * share));
  }
  if (shadows_show_ && contrast.has(visibility::shadowed) && frame == unshadowed_frame(stage, spec)) {
    finding.faults.emplace_back("its frame shows no shadows: it is the same as none's");
  }
  return finding;
}

}  // namespace omnishadow::bench
