#include "harness/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "harness/regenerate.hpp"
#include "harness/trial.hpp"
#include "image/png.hpp"
#include "score/diagnose.hpp"

namespace omnishadow {
namespace {

/// A budget that is up to date or, in its place, what is wrong.
struct FoundBudget {
  const Budget* budget = nullptr;
  std::string problem;
};

FoundBudget find_budget(const StoredGolden& stored, const std::map<std::string, Budget>& budgets,
                        const std::string& key) {
  const auto found = budgets.find(key);
  if (found == budgets.end()) return {.problem = fmt::format("there is no budget for {}", key)};
  if (found->second.hash == stored.hash) return {&found->second};
  return {.problem = fmt::format("the budget for {} is stale: the scene has changed since", key)};
}

FoundBudget find_budget(const StoredGolden& stored, const Spec& spec) {
  if (!stored.problem.empty()) return {.problem = stored.problem};
  return find_budget(stored, stored.record.value().budgets,
                     stored.folder.budget_key(stored.record.value(), spec));
}

void fail_with(CaseResult& result, std::string message) {
  result.status = Status::fail;
  result.messages.push_back(std::move(message));
}

std::vector<Image> read_masks(const Scene& scene, const std::vector<std::string>& files) {
  if (files.size() != scene.lights.size()) {
    throw InputError(fmt::format("{} has {} light{} and needs a mask for each, in order; got {}", scene.name,
                                 scene.lights.size(), scene.lights.size() == 1 ? "" : "s", files.size()));
  }
  std::vector<Image> masks;
  for (const std::string& file : files) {
    now_doing("reading " + file);
    const Image& mask = masks.emplace_back(read_image(file, 1));
    if (glm::ivec2(mask.width, mask.height) != scene.camera.size) {
      throw InputError(
          fmt::format("{0} is {1}x{2}, but {3} is {4}x{5}; render at that size, or pass --size {1}x{2}", file,
                      mask.width, mask.height, scene.name, scene.camera.size.x, scene.camera.size.y));
    }
  }
  return masks;
}

void gate_outside_masks(Workbench& workbench, const Case& job, const OutsideMasks& masks, const Trial& trial,
                        CaseResult& result) {
  if (masks.accept) {
    result.status = Status::pass;
    return record_budget(workbench, &GoldenRecord::engines, masks.name, trial, {.consent = {.accept = true}},
                         result);
  }
  const StoredGolden& stored = workbench.stored();
  const FoundBudget found = stored.problem.empty()
                                ? find_budget(stored, stored.record.value().engines, masks.name)
                                : FoundBudget{.problem = "there is no up-to-date budget for " + masks.name};
  if (found.budget != nullptr) {
    trial.hold_to(*found.budget, result);
    return;
  }
  std::vector<std::string> words = masks.files;
  words.insert(words.end(), {"--name", masks.name, "--accept"});
  fail_with(result, fmt::format("{}; if these scores are right, run `{}`", found.problem,
                                command_line("score", job.scene, words, workbench.setup())));
}

}  // namespace

void validate_case(Workbench& workbench, const Case& job, const std::string& against, CaseResult& result) {
  const StoredGolden& stored = workbench.stored();
  if (!stored.problem.empty()) {
    try {
      workbench.device();  // Only so that the result names its context.
    } catch (const ContextError&) {
      now_doing("");  // The failure outranks it.
    }
    return fail_with(result, stored.problem);
  }
  Trial trial(workbench, parse_spec(job.technique, job.scene.shadow_size));
  trial.describe(result);
  const std::string& owner = against.empty() ? job.technique : against;
  const FoundBudget found = find_budget(stored, parse_spec(owner, job.scene.shadow_size));
  if (found.budget != nullptr) return trial.keep_pictures(result, trial.hold_to(*found.budget, result));
  fail_with(result, fmt::format("{}; run `{}`", found.problem,
                                command_line("golden", job.scene, {"-t", owner}, workbench.setup())));
  trial.keep_pictures(result, {});
}

void score_case(Workbench& workbench, const Case& job, CaseResult& result) {
  const Spec spec = parse_spec(job.technique, job.scene.shadow_size);
  Trial trial(workbench, spec);
  trial.describe(result);
  const StoredGolden& stored = workbench.stored();
  const FoundBudget found = find_budget(stored, spec);
  if (found.budget != nullptr) return trial.keep_pictures(result, trial.hold_to(*found.budget, result));
  if (stored.record && !stored.problem.empty() && !workbench.setup().size)
    result.messages.push_back(stored.problem);
  trial.keep_pictures(result, {});
}

void score_outside_masks(Workbench& workbench, const Case& job, const OutsideMasks& masks,
                         CaseResult& result) {
  std::vector<Image> images = read_masks(workbench.open(job.scene), masks.files);
  for (int light = 0; light < std::ssize(images); ++light) {
    const auto copy = workbench.setup().out / named_picture(result.scene, result.technique, "mask", light);
    std::error_code absent;
    if (std::ranges::any_of(masks.files,
                            [&](const std::string& file) { return equivalent(copy, file, absent); })) {
      throw InputError(fmt::format("the report would replace {}; choose another --out", copy.string()));
    }
  }
  if (masks.accept) regenerate_masks(workbench, job.scene, {}, result);
  for (std::size_t light = 0; light < images.size(); ++light) {
    if (const auto slip = diagnose_mask(workbench.scorers()[light].golden(), images[light])) {
      result.messages.push_back(masks.files[light] + " " + *slip);
    }
  }
  Trial trial(workbench, std::move(images));
  trial.describe(result);
  if (!masks.name.empty()) gate_outside_masks(workbench, job, masks, trial, result);
  std::vector<int> lights(masks.files.size());
  std::iota(lights.begin(), lights.end(), 0);
  trial.keep_pictures(result, lights);
}

}  // namespace omnishadow
