#include "harness/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/lines.hpp"
#include "report/terminal.hpp"
#include "result/json.hpp"

namespace omnishadow {
namespace {

/// The specs with a budget that no preset stands for. A key that is no spec any more comes as it is, to fail.
std::vector<std::string> other_budgeted(const SceneEntry& scene, const Setup& setup) {
  const GoldenFolder folder = GoldenFolder::for_reading(setup.golden, scene);
  const std::optional<GoldenRecord> record = folder.read_record();
  if (!record) return {};
  std::set<std::string> preset_keys;
  for (const std::string& preset : default_techniques()) {
    preset_keys.insert(folder.budget_key(*record, parse_spec(preset, scene.shadow_size)));
  }
  std::vector<std::string> techniques;
  for (const auto& [key, budget] : record->budgets) {
    if (preset_keys.contains(key)) continue;
    const std::optional<std::string> technique = folder.technique_of(key);
    const std::string filter = technique ? parse_spec(*technique).filter : "";
    if (!technique || (is_filter_file(filter) && !std::filesystem::exists(filter))) {
      throw InputError(fmt::format("{} has a budget for \"{}\", {}; to remove it, run `{}`",
                                   folder.path().string(), key,
                                   technique ? "whose filter file is gone" : "which is no technique",
                                   command_line("golden", scene, {"--drop", key}, setup)));
    }
    techniques.push_back(*technique);
  }
  return techniques;
}

CaseResult blank_result(const Case& job) {
  return {.scene = job.scene.name, .description = job.scene.description, .technique = job.technique};
}

/// In the worker.
std::string do_case(Workbench& workbench, const Case& job, const CaseWork& work, bool ends_scene) {
  CaseResult result = blank_result(job);
  const Scene& scene = workbench.open(job.scene);
  result.triangles = scene.triangles.size();
  result.lights = static_cast<int>(scene.lights.size());
  try {
    work(workbench, job, result);
  } catch (const Unsupported& feature) {
    result.status = Status::unsupported;
    result.messages = {feature.what()};
  } catch (const RenderError& error) {
    result.status = Status::fail;
    result.messages.emplace_back(error.what());
  }
  if (ends_scene) workbench.pictures().flush();
  return result_json({.context = workbench.context(), .results = {result}, .notes = workbench.notes()});
}

void add_outcome(Findings& findings, const Case& job, const Outcome& outcome) {
  RunResult& run = findings.run;
  if (outcome.kind == Outcome::Kind::input_error)
    return findings.skip(blank_result(job), findings.input_errors, outcome.text);
  if (outcome.kind == Outcome::Kind::context_error)
    return findings.skip(blank_result(job), findings.context_errors, outcome.text);
  if (outcome.kind != Outcome::Kind::done) {
    CaseResult& result = run.results.emplace_back(blank_result(job));
    result.status = outcome.kind == Outcome::Kind::crashed ? Status::crashed : Status::fail;
    result.messages = {outcome.text};
    return;
  }
  RunResult part = parse_result(outcome.text);
  if (part.context) run.context = part.context;
  add_new(run.notes, part.notes);
  const CaseResult& result = run.results.emplace_back(std::move(part.results.at(0)));
  if (job.named && result.status == Status::unsupported) {
    add_new(findings.context_errors,
            {fmt::format("this context cannot run {}: it lacks {}", job.technique, result.messages.at(0))});
  }
}

/// A worker that dies cannot tell how large its scene was, but another case of that scene may.
void share_scene_facts(std::vector<CaseResult>& results) {
  for (CaseResult& result : results) {
    if (result.lights > 0) continue;
    for (const CaseResult& other : results) {
      if (other.scene != result.scene || other.lights == 0) continue;
      result.triangles = other.triangles;
      result.lights = other.lights;
    }
  }
}

}  // namespace

void Findings::skip(CaseResult result, std::vector<std::string>& errors, const std::string& error) {
  add_new(errors, {error});
  result.status = Status::fail;
  result.messages = {"not run: " + error};
  not_run.push_back(std::move(result));
}

RunResult Findings::whole_run() const {
  RunResult whole = run;
  whole.results.append_range(not_run);
  return whole;
}

std::vector<Case> plan_cases(const std::vector<SceneEntry>& scenes,
                             const std::vector<std::string>& techniques, Defaults defaults,
                             const Setup& setup) {
  std::vector<Case> cases;
  for (const SceneEntry& scene : scenes) {
    std::vector<std::string> list;
    add_new(list, techniques.empty() ? default_techniques() : techniques);
    if (techniques.empty() && defaults == Defaults::presets_and_budgets)
      add_new(list, other_budgeted(scene, setup));
    for (const std::string& technique : list) cases.push_back({scene, technique, !techniques.empty()});
  }
  return cases;
}

std::vector<std::size_t> shard_indices(std::size_t items, Shard shard) {
  std::vector<std::size_t> indices;
  for (std::size_t index = shard.index - 1; index < items; index += shard.count) indices.push_back(index);
  if (indices.empty()) {
    throw InputError(fmt::format("shard {}/{} has nothing to do: the work has only {} part{}", shard.index,
                                 shard.count, items, items == 1 ? "" : "s"));
  }
  return indices;
}

Findings run_cases(const std::string& command, const std::vector<Case>& cases, const Setup& setup,
                   const CaseWork& work) {
  Workbench workbench(setup);
  std::vector<Task> tasks;
  std::size_t group = 0;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (cases[index].scene.file != cases[group].scene.file) group = index;
    const bool ends_scene =
        index + 1 == cases.size() || cases[index + 1].scene.file != cases[index].scene.file;
    tasks.push_back(
        {group, [&, index, ends_scene] { return do_case(workbench, cases[index], work, ends_scene); }});
  }

  std::vector<Outcome> outcomes(cases.size());
  Progress progress(command, cases.size());
  std::size_t done = 0;
  run_tasks(tasks, setup.workers, [&](std::size_t index, const Outcome& outcome) {
    outcomes[index] = outcome;
    progress.update(++done, cases[index].scene.name + " / " + cases[index].technique);
  });

  Findings findings{.run = {.command = command}};
  for (std::size_t index = 0; index < cases.size(); ++index)
    add_outcome(findings, cases[index], outcomes[index]);
  share_scene_facts(findings.run.results);
  return findings;
}

void require_all(RunResult& run) {
  for (CaseResult& result : run.results) {
    if (result.status != Status::unsupported) continue;
    result.status = Status::fail;
    result.messages = {fmt::format("unsupported, and --require-all was given: the context lacks {}",
                                   fmt::join(result.messages, "; "))};
  }
}

}  // namespace omnishadow
