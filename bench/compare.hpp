#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/record.hpp"

namespace omnishadow::bench {

struct CompareOptions {
  double threshold = 0.10;  ///< The slowdown that is a regression.
  bool counters_only = false;
};

/// One phase of one technique, from the old result to the new.
struct Change {
  std::string name;
  /// New over old, each measured against its own calibration. The interval covers both calibration workloads.
  std::optional<Interval> time;
  std::optional<Interval> cpu;  ///< The same for CPU time, on a software renderer.
  /// `regressed`, `missing`, `improved`, `unchanged`, `inconclusive` (of the time), or `new`.
  std::string verdict;
  std::vector<std::string> reasons;  ///< What got worse.

  bool fails() const { return !reasons.empty(); }
};

struct Changes {
  std::vector<Change> changes;
  /// What could not be judged, and why: times from different drivers or clocks, work on different images.
  std::vector<std::string> refusals;
  std::vector<std::string> notes;
};

/// Throws InputError if `old` has nothing to compare.
Changes compare_results(const BenchResult& old, const BenchResult& fresh, const CompareOptions& options);

}  // namespace omnishadow::bench
