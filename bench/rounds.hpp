#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "bench/statistics.hpp"

// The timing engine. It knows nothing of GL: a workload is anything that says how long it took.

namespace omnishadow::bench {

/// Seconds on a steady clock.
double wall_seconds();

struct Workload {
  std::function<double()> run;  ///< Does the work `batch` times, and returns the seconds that they took.
  int batch = 1;
  std::function<void()> ready = [] {};  ///< Called before each run, off the clock.
};

/// A workload's milliseconds in each round.
struct Samples {
  std::vector<double> time;
  std::vector<double> cpu;  ///< Of the whole process, as a software renderer works on other threads.
};

/// A ratio that the caller will report, by the workloads' indices.
struct Pairing {
  std::size_t over = 0;
  std::size_t under = 0;
  bool needs_verdict = true;
};

/// Workloads that run in the same rounds, once each. It ends early when every pairing is known to within 3%
/// and has a verdict if it needs one.
struct Heat {
  std::vector<Workload> workloads;
  std::vector<Pairing> pairings;
};

struct HeatResult {
  std::vector<Samples> samples;  ///< For each workload; all of one length, at least 1.
  double risk = total_risk;      ///< What its intervals may spend, given how it ended.

  std::size_t rounds() const { return samples.front().time.size(); }
  Interval ratio(std::size_t over, std::size_t under) const {
    return ratio_interval(samples[over].time, samples[under].time, risk);
  }
};

struct Budget {
  double seconds = 4;       ///< For all the heats together. Only the first round may overrun it.
  double most_seconds = 0;  ///< If greater, `seconds` grows up to this where it would allow few rounds.
  std::size_t most_rounds = 500;
  std::function<double()> now = wall_seconds;
  std::function<void()> each_round = [] {};  ///< A sign of life.
};

/// The order of each round. In every block of `count` rounds each workload takes each place once; who follows
/// whom changes from block to block, at random. Of three or more, none runs twice in a row, on warm caches.
class RunningOrder {
 public:
  RunningOrder(std::size_t count, std::uint32_t seed);
  const std::vector<std::size_t>& next();

 private:
  std::vector<std::size_t> order_;
  std::size_t round_ = 0;
  std::mt19937 random_;
};

/// Runs the heats one after another, through Google Benchmark, sharing the time so that each gets about as
/// many rounds. What a workload throws is thrown from here.
std::vector<HeatResult> run_heats(const std::vector<Heat>& heats, const Budget& budget);

}  // namespace omnishadow::bench
