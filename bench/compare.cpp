#include "bench/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace omnishadow::bench {
namespace {

using Clock = std::vector<double> Samples::*;

/// The new run over the old, each measured against the same round's calibration workload.
Interval change_against(const Series& old, const Series& fresh, Clock clock, std::size_t workload,
                        Clock its_clock) {
  const auto calibrated = [&](const Series& series) {
    return ratio_interval(series.samples.*clock, series.calibration[workload].*its_clock,
                          final_risk(series.samples.time.size()));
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
      const Interval change = change_against(old, fresh, clock, workload, its_clock);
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

void judge_time(Change& change, const Series& old, const Series& fresh, bool software, double threshold) {
  if (software) {
    // A software renderer's CPU time is its work, which a busy neighbour hardly moves; a GPU's is mostly
    // waiting. A pass that is too short to be interrupted follows the calibration's CPU time, not its wall
    // time.
    change.time = calibrated_change(old, fresh, &Samples::time, {&Samples::time, &Samples::cpu});
    change.cpu = calibrated_change(old, fresh, &Samples::cpu, {&Samples::cpu});
  } else {
    change.time = calibrated_change(old, fresh, &Samples::time, {&Samples::time});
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
  if (judge_times && machine_of(old.machine) != machine_of(fresh.machine)) {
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
      judge_time(change, before, *after, software, options.threshold);
    }
    for (const auto& [name, field] : counter_fields) {
      if (after->counters.*field <= before.counters.*field) continue;
      change.reasons.push_back(
          fmt::format("{} rose from {} to {}", name, before.counters.*field, after->counters.*field));
    }
    if (change.fails()) change.verdict = "regressed";
  }

  for (const Series& after : fresh.series) {
    if (std::ranges::count(old.series, after.name, &Series::name) > 0) continue;
    found.changes.push_back({.name = after.name, .verdict = "new"});
  }
  return found;
}

}  // namespace omnishadow::bench
