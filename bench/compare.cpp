#include "bench/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/error.hpp"

namespace omnishadow::bench {
namespace {

using Clock = std::vector<double> Samples::*;

/// What a series is measured against, round by round.
using Yardstick = std::function<std::vector<double>(const Series&)>;

Yardstick one_workload(std::size_t workload, Clock clock) {
  return [=](const Series& series) { return series.calibration[workload].*clock; };
}

/// Load elsewhere on the host slows the two workloads unequally, and real passes by about their geometric
/// mean.
Yardstick both_workloads(Clock clock) {
  return [=](const Series& series) {
    std::vector<double> means = series.calibration[0].*clock;
    for (std::size_t i = 0; i < means.size(); ++i)
      means[i] = std::sqrt(means[i] * (series.calibration[1].*clock)[i]);
    return means;
  };
}

/// Whether each calibration workload kept as many cores busy in one run as in the other.
bool had_the_same_cores(const Series& old, const Series& fresh) {
  for (std::size_t workload = 0; workload < calibration_names.size(); ++workload) {
    const auto cores = [&](const Series& series) {
      return median(series.calibration[workload].cpu) / median(series.calibration[workload].time);
    };
    if (std::abs(std::log(cores(fresh) / cores(old))) > 0.2) return false;
  }
  return true;
}

/// The new run over the old, each measured against its own rounds' yardstick.
Interval change_against(const Series& old, const Series& fresh, Clock clock, const Yardstick& yardstick) {
  const auto calibrated = [&](const Series& series) {
    return ratio_interval(series.samples.*clock, yardstick(series), final_risk(series.samples.time.size()));
  };
  const Interval before = calibrated(old);
  const Interval after = calibrated(fresh);
  // The two runs are independent, so their errors add in quadrature.
  const double middle = after.middle / before.middle;
  const double down = std::hypot(std::log(after.middle / after.low), std::log(before.high / before.middle));
  const double up = std::hypot(std::log(after.high / after.middle), std::log(before.middle / before.low));
  return {middle, middle * std::exp(-down), middle * std::exp(up)};
}

/// The machine may have changed by as much as any measure of it did. So this spans the changes against each
/// calibration workload on each of `its_clocks`, and its middle is the one nearest to 1.
Interval calibrated_change(const Series& old, const Series& fresh, Clock clock,
                           const std::vector<Clock>& its_clocks) {
  std::optional<Interval> span;
  for (const Clock its_clock : its_clocks) {
    for (std::size_t workload = 0; workload < calibration_names.size(); ++workload) {
      const Interval change = change_against(old, fresh, clock, one_workload(workload, its_clock));
      span = span ? Interval{median({span->middle, change.middle, 1}), std::min(span->low, change.low),
                             std::max(span->high, change.high)}
                  : change;
    }
  }
  return span.value();
}

/// Past the threshold, and surely past a part of it. Asking for all of it surely would let a real regression
/// hide in the noise; asking for none would raise false alarms among many cases.
bool is_slower(const Interval& change, double threshold) {
  return change.middle > 1 + threshold && change.low > 1 + threshold / 2;
}

Interval inverse(const Interval& ratio) { return {1 / ratio.middle, 1 / ratio.high, 1 / ratio.low}; }

// What the rounds of one run cannot show, as measured between reruns on a shared host: a process's luck with
// memory and caches; what a neighbour taking a core does besides; and the waking of the renderer's threads.
constexpr double rerun_spread = 0.025;
constexpr double other_cores_spread = 0.12;
constexpr double waking_ms = 0.2;

Interval widened(const Interval& change, double spread) {
  return {change.middle, change.low / (1 + spread), change.high * (1 + spread)};
}

void judge_time(Change& change, const Series& old, const Series& fresh, bool software, bool same_machine,
                double threshold) {
  const double waking = waking_ms / median(old.samples.time);
  if (!software) {
    change.time = calibrated_change(old, fresh, &Samples::time, {&Samples::time});
  } else if (same_machine && had_the_same_cores(old, fresh)) {
    const auto on = [&](Clock clock) {
      return widened(change_against(old, fresh, clock, both_workloads(clock)), rerun_spread + waking);
    };
    change.time = on(&Samples::time);
    change.cpu = on(&Samples::cpu);
  } else {
    // A software renderer's CPU time is its work, which a busy neighbour moves least; a GPU's is mostly
    // waiting. A pass that is too short to be interrupted follows the calibration's CPU time, not its wall
    // time.
    const double spread = other_cores_spread + waking;
    change.time =
        widened(calibrated_change(old, fresh, &Samples::time, {&Samples::time, &Samples::cpu}), spread);
    change.cpu = widened(calibrated_change(old, fresh, &Samples::cpu, {&Samples::cpu}), spread);
  }
  const Interval& time = *change.time;
  const Interval& steadier = change.cpu.value_or(time);

  if (is_slower(time, threshold)) {
    change.reasons.push_back(fmt::format("time is up {:.0f}%", 100 * (time.middle - 1)));
  } else if (is_slower(steadier, threshold)) {
    change.reasons.push_back(fmt::format("CPU time is up {:.0f}%", 100 * (steadier.middle - 1)));
  } else if (is_slower(inverse(time), threshold) || is_slower(inverse(steadier), threshold)) {
    change.verdict = "improved";
  } else if (std::min(time.high, steadier.high) > 1 + threshold) {
    change.verdict = "inconclusive";
  }
}

/// A pass that does nothing, as `none`'s, takes microseconds that mean nothing.
bool does_work(const Series& series) { return series.counters != Counters{}; }

/// `none` takes whichever form is quickest, so its work may differ between two runs.
bool may_change_its_work(const Series& series) { return series.technique.starts_with("none"); }

std::string driver_of(const BenchResult& result) {
  const ContextInfo context = result.run.context.value_or(ContextInfo{});
  return fmt::format("{}, {} ({}, {})", context.renderer, context.version, context.api, context.platform);
}

std::string machine_of(const Machine& machine) {
  return fmt::format("{} with {} threads{}{}", machine.cpu, machine.threads,
                     machine.renderer_threads.empty() ? "" : ", LP_NUM_THREADS=", machine.renderer_threads);
}

/// Why the new result has no times for this case, if it says.
std::string absence_of(const Series& series, const RunResult& run) {
  for (const CaseResult& result : run.results) {
    if (result.scene == series.scene && result.technique == series.technique && !result.messages.empty()) {
      return "the new result has no time for it: " + result.messages.front();
    }
  }
  return "the new result lacks it";
}

}  // namespace

Changes compare_results(const BenchResult& old, const BenchResult& fresh, const CompareOptions& options) {
  if (old.series.empty()) throw InputError("the old result has no times, so there is nothing to compare");
  Changes found;
  bool judge_times = !options.counters_only;
  if (judge_times && driver_of(old) != driver_of(fresh)) {
    found.refusals.push_back(
        fmt::format("times from different drivers are not judged: the old are from {}, the new from {}. "
                    "Time both on one driver, or pass --counters-only",
                    driver_of(old), driver_of(fresh)));
    judge_times = false;
  }
  const bool same_machine = machine_of(old.machine) == machine_of(fresh.machine);
  if (judge_times && !same_machine) {
    found.notes.push_back(
        fmt::format("The old times are from {}, the new from {}: the calibration allows for "
                    "most of that, but not all.",
                    machine_of(old.machine), machine_of(fresh.machine)));
  }
  const bool software = old.run.context && old.run.context->software;

  for (const Series& before : old.series) {
    const auto after = std::ranges::find(fresh.series, before.name, &Series::name);
    if (after == fresh.series.end()) {
      found.changes.push_back(
          {.name = before.name, .verdict = "missing", .reasons = {absence_of(before, fresh.run)}});
      continue;
    }
    if (before.setting != after->setting) {
      found.refusals.push_back(fmt::format("{} is not judged: it was {}, and is now {}", before.name,
                                           before.setting, after->setting));
      continue;
    }
    Change& change = found.changes.emplace_back(Change{.name = before.name, .verdict = "unchanged"});
    if (judge_times && before.clock != after->clock) {
      found.refusals.push_back(
          fmt::format("the time of {} is not judged: its clock was {}, and is now {}. "
                      "Pass --clock wall to both runs",
                      before.name, before.clock, after->clock));
    } else if (judge_times && (does_work(before) || does_work(*after))) {
      judge_time(change, before, *after, software, same_machine, options.threshold);
    }
    for (const auto& [name, field] : counter_fields) {
      if (may_change_its_work(before) || after->counters.*field <= before.counters.*field) continue;
      change.reasons.push_back(
          fmt::format("{} rose from {} to {}", name, before.counters.*field, after->counters.*field));
    }
    if (change.fails()) change.verdict = "regressed";
  }

  for (const Series& after : fresh.series) {
    if (std::ranges::contains(old.series, after.name, &Series::name)) continue;
    found.changes.push_back({.name = after.name, .verdict = "new"});
  }
  return found;
}

}  // namespace omnishadow::bench
