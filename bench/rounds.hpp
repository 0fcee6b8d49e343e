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

/// One sample: a batch of runs of the same work.
struct Lap {
  double seconds = 0;  ///< For one run.
  int runs = 1;
};

struct Workload {
  std::function<Lap()> run;
  std::function<void()> ready = [] {};  ///< Called before each sample, off the clock.
};

/// A workload's milliseconds in each round.
struct Samples {
  std::vector<double> time;
  std::vector<double> cpu;  ///< Of the whole process, as a software renderer works on other threads.
  int batch = 1;            ///< The runs in the last sample.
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

/// The order of each round: the rows of a Williams square, its workloads shuffled anew for each block of
/// `count` rounds. In a block each takes each place once and, if `count` is even, follows each other once:
/// what ran before decides what is in the caches.
class RunningOrder {
 public:
  RunningOrder(std::size_t count, std::uint32_t seed);
  std::vector<std::size_t> next();

 private:
  std::vector<std::size_t> workloads_;
  std::size_t round_ = 0;
  std::mt19937 random_;
};

/// Runs the heats one after another, through Google Benchmark, sharing the time so that each gets about as
/// many rounds. What a workload throws is thrown from here.
std::vector<HeatResult> run_heats(const std::vector<Heat>& heats, const Budget& budget);

}  // namespace omnishadow::bench
