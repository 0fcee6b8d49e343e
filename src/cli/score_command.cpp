#include <memory>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/outcome.hpp"
#include "harness/judge.hpp"

namespace omnishadow::cli {
namespace {

int score_masks(const Options& options, OutsideMasks masks) {
  if (masks.accept && masks.name.empty()) throw InputError("--accept records a budget, so it needs --name");
  if (options.setup.size && !masks.name.empty()) {
    throw InputError("a budget is for the scene's own image size, so --name does not go with --size");
  }
  masks.files.assign(options.arguments.begin() + 1, options.arguments.end());
  const Case only{
      find_scene(options.arguments.front()),
      masks.name.empty() ? std::filesystem::path(masks.files.front()).filename().string() : masks.name};
  return publish(run_cases("score", {only}, options.setup,
                           [&](Workbench& workbench, const Case& job, CaseResult& result) {
                             score_outside_masks(workbench, job, masks, result);
                           }),
                 options);
}

}  // namespace

Command score_command() {
  using enum Shared;
  const auto masks = std::make_shared<OutsideMasks>();
  return {.name = "score",
          .summary = "Score masks made by any other renderer; needs no GL",
          .arguments = {"FILE", "SCENE, then a MASK.png for each of its lights: 0 shadowed, 255 lit", 2},
          .shared = {size, out, golden, json, timeout, subpixel_bits},
          .options = {{"--name", "NAME", "Hold the masks to the budget of this name", &masks->name},
                      {"--accept", "", "Record their scores as that budget", &masks->accept}},
          .examples = {"omnishadow score level.toml mask.png",
                       "omnishadow score level.toml mask.png --name myengine --accept",
                       "omnishadow score level.toml mask.png --name myengine"},
          .run = [masks](const Options& options) { return score_masks(options, *masks); }};
}

}  // namespace omnishadow::cli
