#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "base/error.hpp"
#include "base/lines.hpp"
#include "base/spelling.hpp"
#include "bench/json.hpp"
#include "bench/sweep.hpp"
#include "bench/tables.hpp"
#include "cli/command.hpp"
#include "cli/outcome.hpp"
#include "report/terminal.hpp"

namespace omnishadow::cli {
namespace {

struct BenchOptions {
  std::optional<double> time;
  int pairs = static_cast<int>(bench::Budget{}.most_rounds);
  std::vector<std::string> phases;
  std::string sweep;
  std::string clock = "auto";
  bool fail_if_slower = false;
};

std::size_t index_among(std::string_view what, const std::string& word,
                        const std::vector<std::string>& words) {
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) throw InputError(unknown_word(what, word, words));
  return found - words.begin();
}

bench::BenchRequest request_of(const Options& options, const BenchOptions& own) {
  bench::BenchRequest request{
      .techniques = options.techniques.empty() ? default_techniques() : options.techniques,
      .named = !options.techniques.empty()};
  bench::TimingOptions& timing = request.timing;
  if (own.time && !(std::isfinite(*own.time) && *own.time > 0))
    throw InputError("--time must be above 0 seconds");
  if (own.pairs < 2) throw InputError("--pairs must be at least 2");
  timing.budget = {.seconds = own.time.value_or(5),
                   .most_seconds = own.time.value_or(15),
                   .most_rounds = static_cast<std::size_t>(own.pairs)};
  for (const std::string& phase : own.phases) index_among("phase", phase, timing.phases);
  if (!own.phases.empty()) timing.phases = own.phases;
  timing.clock = static_cast<bench::ClockChoice>(index_among("clock", own.clock, {"auto", "wall", "query"}));
  timing.announce = [](std::string_view step) { now_doing(step); };
  if (!own.sweep.empty()) request.sweep = bench::parse_sweep(own.sweep);

  if (bench::entrants_of(request, Spec{}.size).size() < 2 && own.fail_if_slower) {
    throw InputError("--fail-if-slower needs two techniques: the baseline first, as in -t cube -t atlas");
  }
  return request;
}

/// In a worker that has the machine to itself.
bench::BenchResult bench_in_worker(const SceneEntry& scene, const bench::BenchRequest& request,
                                   const Setup& setup) {
  const auto work = [&] {
    now_doing("opening a context");
    Device device(setup.context, setup.shaders);
    now_doing("loading " + scene.file.string());
    return bench::bench_json(bench::bench_scene(device, load_scene(scene.file, setup.size), request));
  };
  return bench::parse_bench(run_isolated(work, {.timeout = setup.workers.timeout}));
}

/// Techniques are timed in one process, so one crash ends them all. Then each is tried alone, and those that
/// survive are timed again.
bench::BenchResult bench_survivors(const SceneEntry& scene, bench::BenchRequest request, const Setup& setup) {
  try {
    return bench_in_worker(scene, request, setup);
  } catch (const Crashed&) {
    if (request.techniques.size() == 1) throw;
  }
  bench::BenchRequest alone = request;
  alone.timing.budget.most_rounds = 2;
  bench::BenchResult crashes;
  std::erase_if(request.techniques, [&](const std::string& technique) {
    alone.techniques = {technique};
    try {
      bench_in_worker(scene, alone, setup);
      return false;
    } catch (const Crashed& crash) {
      crashes.run.results.push_back({.scene = scene.name,
                                     .technique = technique,
                                     .status = Status::crashed,
                                     .messages = {crash.what()}});
      return true;
    }
  });
  if (request.techniques.empty()) return crashes;
  bench::BenchResult found = bench_in_worker(scene, request, setup);
  append(found, crashes);
  return found;
}

void add_scene(const SceneEntry& scene, const bench::BenchRequest& request, const Setup& setup,
               bench::BenchResult& all, Findings& findings) {
  const auto lose_scene = [&](Status status, const char* message) {
    for (const std::string& technique : request.techniques) {
      all.run.results.push_back(
          {.scene = scene.name, .technique = technique, .status = status, .messages = {message}});
    }
  };
  const auto skip_scene = [&](std::vector<std::string>& errors, const char* error) {
    for (const std::string& technique : request.techniques)
      findings.skip({.scene = scene.name, .technique = technique}, errors, error);
  };
  try {
    append(all, bench_survivors(scene, request, setup));
  } catch (const InputError& error) {
    skip_scene(findings.input_errors, error.what());
  } catch (const ContextError& error) {
    skip_scene(findings.context_errors, error.what());
  } catch (const Unsupported& feature) {
    lose_scene(Status::unsupported, feature.what());
  } catch (const Crashed& crash) {
    lose_scene(Status::crashed, crash.what());
  } catch (const std::runtime_error& error) {
    lose_scene(Status::fail, error.what());
  }
}

void fail_the_slower(RunResult& run) {
  for (const Comparison& comparison : run.comparisons) {
    if (comparison.verdict != "slower") continue;
    for (CaseResult& result : run.results) {
      if (result.scene != comparison.scene || result.technique != comparison.technique) continue;
      result.status = Status::fail;
      result.messages.push_back(fmt::format("{} takes {:.3f} times as long as with {} ({:.3f} to {:.3f})",
                                            comparison.phase, comparison.ratio, comparison.baseline,
                                            comparison.low, comparison.high));
    }
  }
}

int bench_scenes(const Options& options, const BenchOptions& own) {
  const bench::BenchRequest request = request_of(options, own);
  const std::vector<SceneEntry> scenes = take_shard(find_scenes(options.arguments), options.shard);
  bench::BenchResult all{.run = {.command = "bench"}};
  Findings findings;
  {
    Progress progress("bench", scenes.size());
    for (std::size_t index = 0; index < scenes.size() && findings.context_errors.empty(); ++index) {
      progress.update(index, scenes[index].name);
      add_scene(scenes[index], request, options.setup, all, findings);
    }
  }
  for (const CaseResult& result : all.run.results) {
    if (!request.named || result.status != Status::unsupported) continue;
    add_new(findings.context_errors, {fmt::format("{} needs {}", result.technique, result.messages.at(0))});
  }
  if (options.require_all) require_all(all.run);  // Before its table is made.
  if (own.fail_if_slower) fail_the_slower(all.run);
  findings.run = all.run;
  const auto json = [&](const RunResult& run) {
    bench::BenchResult whole = all;
    whole.run = run;
    return bench::bench_json(whole);
  };
  const auto table = [&](const RunResult&, bool color) { return bench::bench_text(all, color); };
  return publish(std::move(findings), options, {json, table, "bench.json"});
}

}  // namespace

Command bench_command() {
  using enum Shared;
  const auto own = std::make_shared<BenchOptions>();
  return {.name = "bench",
          .summary = "Time techniques side by side; the first is the baseline",
          .arguments = scene_arguments(),
          .shared = {techniques, context, size, out, shaders, json, require_all, timeout, shard},
          .options = {{"--time", "SECONDS",
                       "The most for each scene (default: 5, or up to 15 on a heavy one)", &own->time},
                      {"--pairs", "N", "The most rounds for each phase (default: 500)", &own->pairs},
                      {"--phase", "PHASE", "shadow_pass, sampling or frame; repeatable (default: all)",
                       &own->phases},
                      {"--sweep", "KEY=A,B,...",
                       "Try each value of a technique's key, of lights, or of image (WxH)", &own->sweep},
                      {"--clock", "CLOCK",
                       "auto, wall, or query to try timer queries on a software renderer too", &own->clock},
                      {"--fail-if-slower", "", "Exit 1 if a technique is slower than its baseline",
                       &own->fail_if_slower}},
          .examples = {"omnishadow bench level.glb -t cube -t atlas",
                       "omnishadow bench level.glb -t cube -t atlas --sweep size=256,512,1024,2048",
                       "omnishadow bench -t cube -t cube:shaders=my-shaders --phase frame --fail-if-slower",
                       "omnishadow bench --json > new.json"},
          .run = [own](const Options& options) { return bench_scenes(options, *own); }};
}

}  // namespace omnishadow::cli
