#include <fmt/format.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/outcome.hpp"
#include "harness/judge.hpp"

namespace omnishadow::cli {
namespace {

int validate(const Options& options, const std::string& against) {
  refuse_none(options.techniques);
  if (!against.empty()) refuse_none({against});
  const std::vector<Case> cases = plan_cases(find_scenes(options.arguments), options.techniques,
                                             Defaults::presets_and_budgets, options.setup);
  Findings findings = run_cases("validate", take_shard(cases, options.shard), options.setup,
                                [&](Workbench& workbench, const Case& job, CaseResult& result) {
                                  validate_case(workbench, job, against, result);
                                });
  const auto is_unsupported = [](const CaseResult& result) { return result.status == Status::unsupported; };
  if (std::ranges::all_of(findings.run.results, is_unsupported) && findings.input_errors.empty() &&
      findings.context_errors.empty()) {
    findings.context_errors.emplace_back(
        std::string("nothing was checked: this context can run none of these techniques") +
        (options.shard.count > 1 ? "; use fewer shards, so that each has one that it can" : ""));
  }
  if (!against.empty()) findings.run.notes.push_back("Held to the budget of " + against + ".");
  if (const auto bits = options.setup.subpixel_bits)
    findings.run.notes.push_back(fmt::format("The margin allows for {} sub-pixel bits.", *bits));
  return publish(std::move(findings), options);
}

}  // namespace

Command validate_command() {
  using enum Shared;
  const auto against = std::make_shared<std::string>();
  return {.name = "validate",
          .summary = "Hold each technique to its budget: the CI gate",
          .arguments = scene_arguments(),
          .shared = {techniques, context, out, golden, shaders, json, require_all, jobs, timeout, shard,
                     subpixel_bits},
          .options = {{"--against", "SPEC", "Use this spec's budget in place of each technique's own",
                       against.get()}},
          .examples = {"omnishadow validate", "omnishadow validate --api gles3.0 --shard 1/4",
                       "omnishadow validate level.toml -t cube:size=256 --against cube",
                       "omnishadow validate --shaders my-shaders"},
          .run = [against](const Options& options) { return validate(options, *against); }};
}

}  // namespace omnishadow::cli
