#include "harness/trial.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"

namespace omnishadow {
namespace {

/// A failure in each of hundreds of lights is one fault, and a few show it as well as all.
constexpr std::size_t most_lights_shown = 8;

std::vector<MaskScore> score_masks(const std::vector<Scorer>& scorers, const std::vector<Image>& masks) {
  std::vector<MaskScore> scores(masks.size());
  parallel_for(masks.size(), [&](std::size_t light) { scores[light] = scorers[light].score(masks[light]); });
  return scores;
}

}  // namespace

Trial::Trial(Workbench& workbench, const Spec& spec) : workbench_(workbench) {
  check_shadow_memory(spec, workbench.lights());
  require_support(workbench.device().context().features(), spec);
  const std::vector<Scorer>& scorers = workbench.scorers();
  Stage& stage = workbench.stage();
  now_doing("drawing the shadow maps");
  renderer_ = std::make_unique<Renderer>(stage, spec);
  renderer_->shadow_pass();
  for (int light = 0; light < std::ssize(scorers); ++light) {
    now_doing(fmt::format("drawing the mask of light {}", light));
    masks_.push_back(renderer_->mask(light));
  }
  scores_ = score_masks(scorers, masks_);
}

Trial::Trial(Workbench& workbench, std::vector<Image> masks)
    : workbench_(workbench), masks_(std::move(masks)), scores_(score_masks(workbench.scorers(), masks_)) {}

void Trial::describe(CaseResult& result) const {
  ErrorSums sums;
  for (const MaskScore& light : scores_) {
    sums += light.sums;
    result.per_light.push_back({light.sums.scores(), light.sums.judged, light.worst});
  }
  result.scores = sums.scores();
  if (renderer_) result.shaders = renderer_->shaders();
}

std::vector<int> Trial::hold_to(const Budget& budget, CaseResult& result) const {
  const std::vector<Overrun> overruns = find_overruns(scores_, budget, workbench_.snapping());
  result.budget = budget.total();
  result.status = overruns.empty() ? Status::pass : Status::fail;
  std::vector<int> lights;
  for (const auto& [light, message] : overruns) {
    if (lights.size() == most_lights_shown) {
      result.messages.push_back(fmt::format("{} lights in all are over their budgets", overruns.size()));
      break;
    }
    const auto diff = workbench_.setup().out / named_picture(result.scene, result.technique, "diff", light);
    result.messages.push_back(fmt::format("{}; see {}", message, diff.string()));
    lights.push_back(light);
  }
  return lights;
}

void Trial::keep_pictures(CaseResult& result, std::vector<int> named_lights) {
  now_doing("making pictures");
  const std::vector<Scorer>& scorers = workbench_.scorers();
  CasePictures pictures{.golden = [&](int light) { return scorers[light].golden(); },
                        .mask = [&](int light) { return masks_[light]; },
                        .diff = [&](int light) { return scorers[light].diff(masks_[light]); },
                        .named_lights = std::move(named_lights)};
  if (renderer_) {
    pictures.shaded = [&] { return renderer_->shaded(); };
    pictures.shadow_map = [&](int max_side) { return renderer_->shadow_map(max_side); };
  }
  PictureKeeper& keeper = workbench_.pictures();
  keeper.keep(result, pictures);
  // A message points at these, so they must not be lost if the next case crashes.
  if (!pictures.named_lights.empty()) keeper.flush();
}

}  // namespace omnishadow
