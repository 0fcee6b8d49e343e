#include "harness/regenerate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/lines.hpp"
#include "base/parallel.hpp"
#include "golden/change.hpp"
#include "image/png.hpp"
#include "report/text.hpp"
#include "truth/truth.hpp"

namespace omnishadow {
namespace {

/// Brings the folder of one scene up to date with a new tracing.
struct MaskUpdate {
  GoldenFolder from;  ///< Differs from `to` only where bundled goldens seed a folder of the user's own.
  GoldenFolder to;
  std::filesystem::path pictures;
  bool same_scene = false;
  bool check = false;

  /// What changed, or nothing.
  std::string update(int light, const LightTruth& traced) const {
    const std::optional<LightTruth> before = from.read_light(light);
    const GoldenChange change = before ? compare_goldens(*before, traced) : GoldenChange{};
    if (before && (same_scene ? change.negligible : *before == traced)) {
      if (!check && from.path() != to.path()) to.write_light(light, *before);
      return {};
    }
    std::string message = fmt::format("light-{}.png", light);
    if (!before) {
      message += check ? " is missing or damaged" : " is traced";
    } else {
      message += fmt::format(
          " {} {} pixels ({})", check ? "is out by" : "changed in", count_text(change.pixels),
          percent_text(static_cast<double>(change.pixels) / static_cast<double>(traced.golden.bytes.size())));
      if (!check) message += "; see " + leave_pictures(light, before->golden, traced.golden);
    }
    if (!check) to.write_light(light, traced);
    return message;
  }

  std::string leave_pictures(int light, const Image& before, const Image& after) const {
    const auto file = [&](const char* kind) { return pictures / fmt::format("{}-{}.png", kind, light); };
    write_png(file("before"), before);
    write_png(file("after"), after);
    if (before.width != after.width || before.height != after.height) return file("{before,after}");
    write_png(file("change"), change_picture(before, after));
    return file("{before,after,change}");
  }
};

}  // namespace

void regenerate_masks(Workbench& workbench, const SceneEntry& entry, const Regeneration& how,
                      CaseResult& result) {
  const Setup& setup = workbench.setup();
  const Scene& scene = workbench.open(entry);
  now_doing("tracing the scene", Scope::group);
  const std::string hash = truth_hash(scene);
  const int lights = static_cast<int>(scene.lights.size());
  MaskUpdate masks{GoldenFolder::for_reading(setup.golden, entry), GoldenFolder(setup.golden, entry),
                   setup.out / "golden" / safe_file_name(entry.name), false, how.check};
  GoldenRecord record = masks.from.read_record().value_or(GoldenRecord{});
  masks.same_scene = record.hash == hash && record.lights == lights;
  // An exact copy, such as an installed scene and its source, is the same scene.
  const auto owner = masks.from.other_owner(record);
  if (owner && !(masks.same_scene && read_file(*owner) == read_file(entry.file))) {
    throw InputError(
        fmt::format("{} holds the goldens of {}, and {} has the same name; rename one, give it a `name` "
                    "key, or use another --golden folder",
                    masks.from.path().string(), owner->string(), entry.file.string()));
  }

  const Truth truth = trace_truth(scene);
  now_doing("writing the golden", Scope::group);
  std::vector<std::string> changes(lights);
  parallel_for(lights, [&](std::size_t light) {
    changes[light] = masks.update(static_cast<int>(light), truth.lights[light]);
  });
  std::erase(changes, "");
  for (int light = lights; light < record.lights; ++light) {
    changes.push_back(fmt::format("light-{}.png {}: the scene has no such light", light,
                                  how.check ? "is an orphan" : "is removed"));
  }
  if (changes.empty() && !masks.same_scene)
    changes.emplace_back("the scene has changed, though its masks have not");
  result.status = how.check && !changes.empty() ? Status::fail : Status::pass;

  // The record comes after the masks, so that a kill in between leaves a golden that is seen to be stale.
  if (!how.check && (!masks.same_scene || masks.from.path() != masks.to.path())) {
    const int lights_before = std::exchange(record.lights, lights);
    record.hash = hash;
    record.notes = truth.notes;
    if (masks.from.path() != masks.to.path()) {
      record.source.clear();
      changes.push_back("the bundled golden is copied into " + masks.to.path().string());
    }
    masks.to.write_record(record);
    for (int light = lights; light < lights_before; ++light) masks.to.remove_light(light);
  } else if (!how.check) {
    masks.to.write_record(record);  // Changes only if the scene's file has moved.
  }
  add_new(result.messages, changes);
  if (!changes.empty()) add_new(result.messages, truth.notes);
  workbench.forget_golden();
  now_doing("");
}

void record_budget(Workbench& workbench, std::map<std::string, Budget> GoldenRecord::* shelf,
                   const std::string& key, const Trial& trial, const Regeneration& how, CaseResult& result) {
  StoredGolden& stored = workbench.stored();
  // Read afresh, so as to lose nothing that another command has recorded while this one drew.
  GoldenRecord record = stored.folder.read_record().value_or(GoldenRecord{});
  const auto found = (record.*shelf).find(key);
  const Budget* recorded = found == (record.*shelf).end() ? nullptr : &found->second;
  if (recorded != nullptr) result.budget = recorded->total();

  const Review review =
      review_budget(recorded, trial.scores(), stored.hash, how.consent, workbench.snapping());
  result.status = Status::pass;
  if (review.verdict == Review::Verdict::keep) return;
  if (review.verdict == Review::Verdict::refuse || how.check) {
    result.status = Status::fail;
    result.messages.push_back(
        (review.verdict == Review::Verdict::refuse ? "needs --accept to record " : "would record ") +
        review.message);
    return;
  }
  (record.*shelf)[key] = review.budget;
  stored.folder.write_record(record);
  stored.record = std::move(record);
  result.budget = review.budget.total();
  result.messages.push_back("recorded " + review.message);
}

void regenerate_budget(Workbench& workbench, const Case& job, const Regeneration& how, CaseResult& result) {
  const Spec spec = parse_spec(job.technique, job.scene.shadow_size);
  Trial trial(workbench, spec);
  trial.describe(result);
  const StoredGolden& stored = workbench.stored();
  const std::string key = stored.folder.budget_key(stored.record.value_or(GoldenRecord{}), spec);
  record_budget(workbench, &GoldenRecord::budgets, key, trial, how, result);
  if (result.status != Status::fail || how.check) return;

  const auto worst = std::ranges::max_element(result.per_light, {}, [](const LightResult& light) {
    return (light.scores.leak + light.scores.acne) * static_cast<double>(light.judged);
  });
  trial.keep_pictures(result, {static_cast<int>(worst - result.per_light.begin())});
  result.messages.back() += "; see " + (workbench.setup().out / worst->diff).string();
}

std::vector<std::string> stale_budgets(const GoldenFolder& folder) {
  const GoldenRecord record = folder.read_record().value_or(GoldenRecord{});
  std::vector<std::string> names;
  for (const auto* shelf : {&record.budgets, &record.engines}) {
    for (const auto& [name, budget] : *shelf) {
      if (budget.hash != record.hash) names.push_back(name);
    }
  }
  return names;
}

bool drop_budget(const GoldenFolder& folder, const SceneEntry& entry, const std::string& name) {
  std::optional<GoldenRecord> record = folder.read_record();
  if (!record) return false;
  std::size_t dropped = record->engines.erase(name);
  if (dropped == 0) dropped = record->budgets.erase(name);
  if (dropped == 0 && folder.technique_of(name)) {
    dropped = record->budgets.erase(folder.budget_key(*record, parse_spec(name, entry.shadow_size)));
  }
  if (dropped > 0) folder.write_record(*record);
  return dropped > 0;
}

}  // namespace omnishadow
