#include "bench/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "bench/calibration.hpp"
#include "bench/floor.hpp"
#include "bench/readiness.hpp"

namespace omnishadow::bench {
namespace {

constexpr std::array phase_methods{&Renderer::shadow_pass, &Renderer::sampling, &Renderer::frame};
constexpr std::size_t frame_phase = 2;
constexpr std::size_t few_rounds = 8;

/// A technique that is alive, warm, and known to run.
struct Runner {
  const Spec* spec = nullptr;
  int family = -1;
  CaseResult* result = nullptr;  ///< None for the floor, and for a baseline that an earlier group has timed.
  std::unique_ptr<Renderer> renderer;
  std::function<void()> ready;
  double prepare_ms = 0;
  std::array<Counters, phase_names.size()> counters;
  bool sound = true;

  bool is_floor() const { return spec->storage == Storage::none; }
};

/// One phase's heat: the runners that take part, then the calibration.
struct PhaseHeat {
  std::size_t phase = 0;
  std::size_t runners = 0;
  Clocked clocked;
};

/// Runs `step`; if the technique is at fault, says so in `result` and returns false.
bool attempt(CaseResult& result, const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const Unsupported& error) {
    result.status = Status::unsupported;
    result.messages.emplace_back(error.what());
  } catch (const RenderError& error) {
    result.status = Status::fail;
    result.messages.emplace_back(error.what());
  }
  return false;
}

class Session {
 public:
  Session(Device& device, const Scene& scene, const TimingOptions& options, Judge* judge,
          const Variant& variant)
      : context_(device.context()),
        scene_(scene),
        options_(options),
        judge_(judge),
        label_(variant.key.empty() ? scene.name
                                   : fmt::format("{} ({}={})", scene.name, variant.key, variant.value)),
        suffix_(variant.key.empty() ? "" : fmt::format("/{}:{}", variant.key, variant.value)),
        stage_(device, scene) {
    if (options.calibrate) calibration_.emplace(context_);
    for (std::size_t phase = 0; phase < phase_names.size(); ++phase) {
      if (std::ranges::contains(options.phases, phase_names[phase])) phases_.push_back(phase);
    }
  }

  BenchResult run(const std::vector<Entrant>& entrants, double start) {
    found_ = {.run = {.command = "bench", .context = context_.info()}, .machine = this_machine()};
    std::vector<std::size_t> supported;
    std::vector<Footprint> footprints;
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      const Spec& spec = entrants[i].spec;
      CaseResult& result = found_.run.results.emplace_back(CaseResult{.scene = label_,
                                                                      .description = scene_.description,
                                                                      .triangles = scene_.triangles.size(),
                                                                      .lights = light_count(),
                                                                      .technique = spec.text});
      if (!attempt(result, [&] { require_support(context_.features(), spec); })) continue;
      supported.push_back(i);
      footprints.push_back({check_shadow_memory(spec, light_count()), entrants[i].family});
    }

    const auto groups = group_by_memory(footprints, limits::shadow_bytes);
    for (std::size_t g = 0; g < groups.size(); ++g) {
      const double begun = options_.budget.now();
      runners_.clear();
      for (const std::size_t member : groups[g]) {
        enter(entrants[supported[member]], found_.run.results[supported[member]]);
      }
      // What is left is shared among this group and those to come.
      const auto left_of = [&](double seconds) {
        return (start + seconds - begun) / static_cast<double>(groups.size() - g);
      };
      if (!runners_.empty())
        race(begun, left_of(options_.budget.seconds), left_of(options_.budget.most_seconds));
    }
    if (context_.info().software) note(software_caveat);
    return std::move(found_);
  }

 private:
  int light_count() const { return static_cast<int>(scene_.lights.size()); }

  void note(std::string text) { append(found_, {.run = {.notes = {std::move(text)}}}); }

  /// The first run of each phase compiles the driver's own code, and gives the counters.
  Runner warmed_up(const Spec& spec) {
    options_.announce(fmt::format("preparing {}", spec.text));
    Runner runner{.spec = &spec};
    const Clocks clocks = clocks_of(context_, ClockChoice::wall);
    const Spec drawn =
        runner.is_floor() ? leanest_floor(spec, stage_, scene_, clocks, options_.budget.seconds / 10) : spec;
    const Work prepare = [&] { runner.renderer = std::make_unique<Renderer>(stage_, drawn); };
    runner.prepare_ms = 1e3 * clocks.wall(prepare);
    runner.counters[0] = runner.renderer->shadow_pass();
    runner.ready = gbuffer_readier(stage_, *runner.renderer);
    for (const std::size_t phase : phases_) {
      if (phase > 0) runner.counters[phase] = (*runner.renderer.*phase_methods[phase])();
    }
    context_.finish();
    context_.check();
    return runner;
  }

  void enter(const Entrant& entrant, CaseResult& result) {
    if (result.status != Status::unbudgeted) return;  // A baseline that an earlier group found at fault.
    attempt(result, [&] {
      Runner& runner = runners_.emplace_back(warmed_up(entrant.spec));
      runner.family = entrant.family;
      if (result.times.empty()) runner.result = &result;
      result.shaders = runner.renderer->shaders();
    });
  }

  std::size_t baseline_of(std::size_t index) const {
    return std::ranges::find(runners_, runners_[index].family, &Runner::family) - runners_.begin();
  }

  std::size_t floor() const { return std::ranges::find_if(runners_, &Runner::is_floor) - runners_.begin(); }

  PhaseHeat heat_of(std::size_t phase, std::size_t runners) {
    std::vector<Work> works;
    works.reserve(runners);
    for (std::size_t i = 0; i < runners; ++i) {
      works.emplace_back([&renderer = *runners_[i].renderer, phase] { (renderer.*phase_methods[phase])(); });
    }
    if (calibration_) std::ranges::copy(calibration_->works(), std::back_inserter(works));
    PhaseHeat heat{phase, runners, choose_clock(clocks_of(context_, options_.clock), works)};
    for (std::size_t i = 0; i < runners && phase != frame_phase; ++i) {
      heat.clocked.workloads[i].ready = runners_[i].ready;
    }
    if (!heat.clocked.refusal.empty()) {
      note(fmt::format("{}: {} is timed by the wall clock, as {}.", label_, phase_names[phase],
                       heat.clocked.refusal));
    }
    return heat;
  }

  std::vector<Pairing> pairings_of(const PhaseHeat& heat) const {
    std::vector<Pairing> pairings;
    for (std::size_t i = 0; i < heat.runners; ++i) {
      if (heat.phase == 0 && runners_[i].is_floor()) continue;  // No work has no steady time.
      if (baseline_of(i) != i) pairings.push_back({i, baseline_of(i)});
      for (std::size_t other = heat.runners; other < heat.clocked.workloads.size(); ++other) {
        pairings.push_back({i, other, false});
      }
      if (heat.phase == frame_phase) pairings.push_back({i, floor(), false});
    }
    return pairings;
  }

  void race(double begun, double seconds, double most_seconds) {
    const std::size_t entered = runners_.size();
    if (floor() == entered) runners_.push_back(warmed_up(floor_spec_));
    if (judge_ != nullptr) examine();

    std::vector<PhaseHeat> phase_heats;
    std::vector<Heat> heats;
    for (const std::size_t phase : phases_) {
      const PhaseHeat& heat =
          phase_heats.emplace_back(heat_of(phase, phase == 0 ? entered : runners_.size()));
      heats.push_back({heat.clocked.workloads, pairings_of(heat)});
    }

    const double spent = options_.budget.now() - begun;
    Budget budget = options_.budget;
    budget.each_round = [this] { options_.announce("timing"); };
    budget.seconds = seconds - spent;
    budget.most_seconds = most_seconds - spent;
    const std::vector<HeatResult> results = run_heats(heats, budget);
    context_.check();

    for (std::size_t i = 0; i < results.size(); ++i) record(phase_heats[i], results[i]);
    floor_recorded_ = true;
    if (std::ranges::any_of(results, [](const HeatResult& heat) { return heat.rounds() < few_rounds; })) {
      note(fmt::format("A time from under {} rounds is rough; bench with a longer --time narrows it.",
                       few_rounds));
    }
  }

  void examine() {
    for (Runner& runner : runners_) {
      if (runner.result == nullptr) continue;
      options_.announce(fmt::format("checking {}", runner.spec->text));
      CaseResult& result = *runner.result;
      attempt(result, [&] {
        Finding finding = judge_->examine(stage_, *runner.renderer, *runner.spec);
        result.scores = finding.scores;
        result.messages = std::move(finding.faults);
        if (!result.messages.empty()) result.status = Status::fail;
      });
      runner.sound = result.status == Status::unbudgeted;
    }
  }

  void record(const PhaseHeat& heat, const HeatResult& measured) {
    const std::string phase(phase_names[heat.phase]);
    for (std::size_t i = 0; i < heat.runners; ++i) {
      const Runner& runner = runners_[i];
      const bool unnamed_floor = runner.spec == &floor_spec_ && !floor_recorded_ && !names_none();
      if (calibration_ && runner.sound && (runner.result != nullptr || unnamed_floor)) {
        found_.series.push_back(series_of(i, heat, measured));
      }
      if (runner.result == nullptr) continue;

      const Samples& samples = measured.samples[i];
      const Interval time = positive_interval(samples.time, measured.risk);
      runner.result->times.push_back(
          {phase, time.middle, time.low, time.high, median(samples.cpu), runner.counters[heat.phase]});
      if (heat.phase == frame_phase && !runner.is_floor()) {
        const Samples& least = measured.samples[floor()];
        const Interval cost = difference_interval(samples.time, least.time, measured.risk);
        const Interval cpu = difference_interval(samples.cpu, least.cpu, measured.risk);
        runner.result->times.push_back(
            {std::string(shadow_cost), cost.middle, cost.low, cost.high, cpu.middle});
      }

      const Runner& baseline = runners_[baseline_of(i)];
      if (&baseline == &runner || !baseline.sound || !runner.sound) continue;
      const Interval ratio = measured.ratio(i, baseline_of(i));
      found_.run.comparisons.push_back({label_, phase, baseline.spec->text, runner.spec->text, ratio.middle,
                                        ratio.low, ratio.high, std::string(verdict_of(ratio)),
                                        differing_keys(*runner.spec, *baseline.spec)});
    }
  }

  bool names_none() const {
    return std::ranges::contains(found_.run.results, "none", &CaseResult::technique);
  }

  Series series_of(std::size_t index, const PhaseHeat& heat, const HeatResult& measured) const {
    const Runner& runner = runners_[index];
    Series series{
        .name = fmt::format("{}/{}/{}{}", scene_.name, runner.spec->text, phase_names[heat.phase], suffix_),
        .scene = label_,
        .technique = runner.spec->text,
        .setting = fmt::format("{}x{}, {} light{}", scene_.camera.size.x, scene_.camera.size.y, light_count(),
                               light_count() == 1 ? "" : "s"),
        .clock = heat.clocked.clock,
        .prepare_ms = runner.prepare_ms,
        .counters = runner.counters[heat.phase],
        .samples = measured.samples[index]};
    if (runner.result != nullptr && runner.result->scores) series.error = runner.result->scores->error;
    std::copy_n(&measured.samples[heat.runners], series.calibration.size(), series.calibration.begin());
    return series;
  }

  gl::Context& context_;
  const Scene& scene_;
  const TimingOptions& options_;
  Judge* judge_;
  std::string label_;
  std::string suffix_;
  std::vector<std::size_t> phases_;
  Spec floor_spec_ = parse_spec("none");
  bool floor_recorded_ = false;
  Stage stage_;
  std::optional<Calibration> calibration_;
  std::vector<Runner> runners_;
  BenchResult found_;
};

}  // namespace

BenchResult time_scene(Device& device, const Scene& scene, const std::vector<Entrant>& entrants,
                       const TimingOptions& options, Judge* judge, const Variant& variant) {
  const double start = options.budget.now();
  return Session(device, scene, options, judge, variant).run(entrants, start);
}

std::vector<std::vector<std::size_t>> group_by_memory(const std::vector<Footprint>& footprints,
                                                      std::uint64_t cap) {
  std::vector<std::vector<std::size_t>> groups;
  std::uint64_t used = 0;
  std::size_t baseline = 0;
  for (std::size_t i = 0; i < footprints.size(); ++i) {
    if (footprints[i].family != footprints[baseline].family) baseline = i;
    const bool alone_with_baseline = !groups.empty() && groups.back() == std::vector{baseline};
    if (groups.empty() || (used + footprints[i].bytes > cap && !alone_with_baseline)) {
      // A baseline that has no one to meet in the last group moves to the new one.
      if (!groups.empty() && groups.back().back() == baseline) groups.back().pop_back();
      groups.emplace_back(i == baseline ? 0 : 1, baseline);
      used = i == baseline ? 0 : footprints[baseline].bytes;
    }
    groups.back().push_back(i);
    used += footprints[i].bytes;
  }
  return groups;
}

}  // namespace omnishadow::bench
