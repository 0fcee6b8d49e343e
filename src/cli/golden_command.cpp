#include <fmt/format.h>

#include <memory>

#include "base/error.hpp"
#include "base/lines.hpp"
#include "cli/command.hpp"
#include "cli/outcome.hpp"
#include "harness/regenerate.hpp"
#include "result/json.hpp"

namespace omnishadow::cli {
namespace {

struct GoldenFlags {
  bool check = false;
  bool accept = false;
  bool reset = false;
  bool masks_only = false;
  std::vector<std::string> drop;
};

/// The case that retraces a scene has this in place of a technique.
constexpr std::string_view masks_case = "masks";

int drop_budgets(const std::vector<SceneEntry>& scenes, const std::vector<std::string>& names,
                 const Options& options) {
  for (const std::string& name : names) {
    bool found = false;
    for (const SceneEntry& scene : scenes) {
      if (!drop_budget(GoldenFolder(options.setup.golden, scene), scene, name)) continue;
      print_lines({fmt::format("{} / {}: dropped the budget", scene.name, name)}, options);
      found = true;
    }
    if (!found) throw InputError(fmt::format("--drop: these scenes have no budget for \"{}\"", name));
  }
  return exit_passed;
}

std::vector<Case> golden_cases(const std::vector<SceneEntry>& scenes, const Options& options,
                               bool masks_only) {
  std::vector<Case> cases;
  for (const SceneEntry& scene : scenes) {
    cases.push_back({scene, std::string(masks_case)});
    if (masks_only) continue;
    const std::vector<Case> budgets =
        plan_cases({scene}, options.techniques, Defaults::presets_and_budgets, options.setup);
    cases.append_range(budgets);
  }
  return cases;
}

std::vector<std::string> golden_lines(const RunResult& run, bool check) {
  std::vector<std::string> lines;
  int unchanged = 0;
  int changed = 0;
  int undone = 0;
  int unsupported = 0;
  for (const CaseResult& result : run.results) {
    const std::string name =
        result.technique == masks_case ? result.scene : result.scene + " / " + result.technique;
    const char* state = result.status == Status::unsupported ? "unsupported: the context lacks "
                        : result.status == Status::crashed   ? "crashed: "
                                                             : "";
    for (const std::string& message : result.messages)
      add_new(lines, {fmt::format("{}: {}{}", name, state, message)});
    if (result.status == Status::pass) {
      ++(result.messages.empty() ? unchanged : changed);
    } else {
      ++(result.status == Status::unsupported ? unsupported : undone);
    }
  }
  add_new(lines, run.notes);
  std::string summary = fmt::format("Goldens and budgets: {} unchanged", unchanged);
  if (changed > 0) summary += fmt::format(", {} written", changed);
  if (undone > 0) summary += fmt::format(", {} {}", undone, check ? "out of date" : "not recorded");
  if (unsupported > 0) summary += fmt::format(", {} unsupported", unsupported);
  lines.push_back(summary + ".");
  return lines;
}

int regenerate(const Options& options, const GoldenFlags& flags) {
  refuse_none(options.techniques);
  if (flags.check && (flags.accept || flags.reset || !flags.drop.empty())) {
    throw InputError("--check writes nothing, so it goes with none of --accept, --reset and --drop");
  }
  if (flags.masks_only && !options.techniques.empty())
    throw InputError("--masks-only runs no technique, so it takes no -t");
  const std::vector<SceneEntry> scenes = take_shard(find_scenes(options.arguments), options.shard);
  if (!flags.drop.empty()) return drop_budgets(scenes, flags.drop, options);

  const Regeneration how{flags.check, {flags.accept, flags.reset}};
  Findings findings = run_cases("golden", golden_cases(scenes, options, flags.masks_only), options.setup,
                                [&](Workbench& workbench, const Case& job, CaseResult& result) {
                                  if (job.technique == masks_case)
                                    return regenerate_masks(workbench, job.scene, how, result);
                                  regenerate_budget(workbench, job, how, result);
                                });
  RunResult& run = findings.run;
  if (options.require_all) require_all(run);
  bool any_stale = false;
  for (const CaseResult& result : run.results) {
    if (result.technique != masks_case) continue;
    const auto stale = stale_budgets(
        GoldenFolder(options.setup.golden, *std::ranges::find(scenes, result.scene, &SceneEntry::name)));
    any_stale = any_stale || !stale.empty();
    if (!stale.empty())
      run.notes.push_back(fmt::format("{}: these budgets are still from before the scene changed: {}",
                                      result.scene, fmt::join(stale, ", ")));
  }
  const std::vector<std::string> orphans = find_orphans(options.setup.golden, scenes);
  for (const std::string& orphan : orphans) run.notes.push_back("orphan: " + orphan);
  if (options.json) fmt::print("{}", result_json(run));
  if (!run.results.empty()) print_lines(golden_lines(run, flags.check), options);

  // Checking a few scenes says nothing of the rest of the folder.
  const bool untidy = flags.check && (any_stale || (options.arguments.empty() && !orphans.empty()));
  return combine_status(conclude(findings), untidy ? exit_failed : exit_passed);
}

}  // namespace

Command golden_command() {
  using enum Shared;
  const auto flags = std::make_shared<GoldenFlags>();
  return {.name = "golden",
          .summary = "Retrace the goldens, and record or tighten budgets",
          .arguments = scene_arguments(),
          .shared = {techniques, context, out, golden, shaders, json, require_all, jobs, timeout, shard},
          .options = {{"--check", "", "Write nothing, and exit 1 if anything is out of date", &flags->check},
                      {"--accept", "", "Also record a worse budget, or a poor first one", &flags->accept},
                      {"--reset", "", "Also record a budget that is within the margin", &flags->reset},
                      {"--masks-only", "", "Only retrace; needs no GL", &flags->masks_only},
                      {"--drop", "NAME", "Only remove the budget of this spec or engine", &flags->drop}},
          .examples = {"omnishadow golden level.toml",
                       "omnishadow golden level.toml -t atlas:size=512,filter=pcf3",
                       "omnishadow golden --check", "omnishadow golden level.toml -t cube --accept"},
          .run = [flags](const Options& options) { return regenerate(options, *flags); }};
}

}  // namespace omnishadow::cli
