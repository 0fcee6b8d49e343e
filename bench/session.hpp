#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/clock.hpp"
#include "bench/judge.hpp"
#include "bench/record.hpp"
#include "render/renderer.hpp"

namespace omnishadow::bench {

/// A technique to time. It is compared with the first of its family that runs; a family's members are
/// adjacent.
struct Entrant {
  Spec spec;
  int family = 0;
};

struct TimingOptions {
  Budget budget;  ///< For preparing, checking and timing the techniques.
  std::vector<std::string> phases{phase_names.begin(), phase_names.end()};  ///< Some of these, in this order.
  ClockChoice clock = ClockChoice::automatic;
  bool calibrate = true;  ///< Without it the series are of no use to `compare`, and are left out.
  /// Called as each long step starts.
  std::function<void(std::string_view step)> announce = [](std::string_view) {};
};

/// How a sweep changed the scene, such as `lights` and `4`; empty if it did not.
struct Variant {
  std::string key;
  std::string value;
};

/// Times the entrants side by side, with `none` as their floor, and has `judge` examine each, if there is
/// one. The result has a case for each entrant, in order. One that cannot run, or that draws nothing, has a
/// status and messages that say so, and is in no comparison.
BenchResult time_scene(Device& device, const Scene& scene, const std::vector<Entrant>& entrants,
                       const TimingOptions& options, Judge* judge, const Variant& variant = {});

/// What one technique's shadow maps take.
struct Footprint {
  std::uint64_t bytes = 0;
  int family = 0;
};

/// Splits techniques into groups, by index, whose shadow maps fit in `cap` together. Every group has the
/// first of each of its families, as the baseline, so a baseline and one other may exceed `cap`.
std::vector<std::vector<std::size_t>> group_by_memory(const std::vector<Footprint>& footprints,
                                                      std::uint64_t cap);

}  // namespace omnishadow::bench
