#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bench/rounds.hpp"
#include "result/result.hpp"

namespace omnishadow::bench {

constexpr std::array<std::string_view, 3> phase_names{"shadow_pass", "sampling", "frame"};

/// Stands among a case's `times`, after the phases: its `frame` less `none`'s.
constexpr std::string_view shadow_cost = "shadow_cost";

constexpr const char* software_caveat =
    "This is a software renderer: the ranking is its own, not a GPU's. The errors carry over.";

/// The calibration workloads: see calibration.hpp.
constexpr std::array<std::string_view, 2> calibration_names{"geometry", "fill"};

constexpr std::array<std::pair<const char*, std::uint64_t Counters::*>, 6> counter_fields{{
    {"passes", &Counters::passes},
    {"draws", &Counters::draws},
    {"triangles", &Counters::triangles},
    {"attachment_bytes", &Counters::attachment_bytes},
    {"taps", &Counters::taps},
    {"storage_bytes", &Counters::storage_bytes},
}};

/// One phase of one technique, round by round: a benchmark, to Google Benchmark.
struct Series {
  std::string
      name;  ///< `SCENE/SPEC/PHASE`, and then `/lights:4` or the like in a sweep that changes the scene.
  std::string scene;  ///< As in its CaseResult.
  std::string technique;
  std::string setting;          ///< The image size and the number of lights, such as `1280x720, 1 light`.
  std::string clock;            ///< `wall` or `query`.
  double prepare_ms = 0;        ///< What the technique did once, at load.
  std::optional<double> error;  ///< Of the masks that the timed code made.
  Counters counters;
  Samples samples;
  std::array<Samples, calibration_names.size()> calibration;  ///< From the same rounds.
};

struct Machine {
  std::string cpu;
  int threads = 0;               ///< That the process may run on.
  std::string renderer_threads;  ///< `LP_NUM_THREADS`, where it is set.
};

Machine this_machine();

/// What `bench` found.
struct BenchResult {
  RunResult run;
  Machine machine;
  std::vector<Series> series;
};

/// Adds what was found on another scene. A note that both have is kept once.
void append(BenchResult& all, const BenchResult& more);

}  // namespace omnishadow::bench
