#include "bench/clock.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gl/context.hpp"
#include "gl/timer.hpp"

namespace omnishadow::bench {
namespace {

constexpr double wall_batch_seconds = 0.012;
constexpr double largest_wall_batch = 9;

constexpr double batch_seconds = 0.005;
constexpr int largest_batch = 1024;
constexpr int self_checks = 3;

// The wall clock runs round the query, so an honest query reads a little less, and never more.
constexpr double least_share = 0.75;
constexpr double most_share = 1.05;

Work repeated(const Work& work, int count) {
  return [work, count] {
    for (int i = 0; i < count; ++i) work();
  };
}

struct Reading {
  int batch = 1;
  double wall = 0;
  double share = 0;  ///< What the query read, over the wall time of the same commands.
};

Reading read_both(const Clocks& clocks, const Work& work) {
  clocks.wall(work);  // The first run may have more to do.
  Reading reading;
  while ((reading.wall = clocks.wall(repeated(work, reading.batch))) < batch_seconds &&
         reading.batch < largest_batch) {
    reading.batch *= 2;
  }
  std::vector<double> shares;
  for (int i = 0; i < self_checks; ++i) {
    double queried = 0;
    const double wall = clocks.wall([&] { queried = clocks.query(repeated(work, reading.batch)); });
    shares.push_back(queried / wall);
  }
  reading.share = median(std::move(shares));
  return reading;
}

/// Short work depends much on what the last workload left in the caches, and one interruption can double it.
/// So it is run a few times, each to its finish, and the sample is their median.
Workload wall_workload(const Clocks& clocks, const Work& work) {
  return {[wall = clocks.wall, work, runs = 1]() mutable {
    std::vector<double> seconds(runs);
    for (double& one : seconds) one = wall(work);
    const Lap lap{median(std::move(seconds)), runs};
    runs = static_cast<int>(std::clamp(wall_batch_seconds / lap.seconds, 1.0, largest_wall_batch));
    return lap;
  }};
}

Clocked by_wall(const Clocks& clocks, const std::vector<Work>& works, std::string refusal) {
  Clocked clocked{.clock = "wall", .refusal = std::move(refusal)};
  for (const Work& work : works) clocked.workloads.push_back(wall_workload(clocks, work));
  return clocked;
}

}  // namespace

Clocks clocks_of(const gl::Context& context, ClockChoice choice) {
  Clocks clocks;
  clocks.wall = [&context](const Work& work) {
    const double start = wall_seconds();
    work();
    context.finish();
    return wall_seconds() - start;
  };
  const bool wanted =
      choice == ClockChoice::query || (choice == ClockChoice::automatic && !context.info().software);
  if (wanted && context.features().timer_query) clocks.query = gl::query_seconds;
  return clocks;
}

Clocked choose_clock(const Clocks& clocks, const std::vector<Work>& works) {
  if (!clocks.query) return by_wall(clocks, works, {});
  Clocked clocked{.clock = "query"};
  for (const Work& work : works) {
    const Reading reading = read_both(clocks, work);
    // Work that is short even in the largest batch, as `none`'s shadow pass is, can show only the wait.
    const bool too_little = reading.share < least_share && reading.wall >= batch_seconds;
    if (too_little || reading.share > most_share) {
      return by_wall(clocks, works,
                     fmt::format("a timer query read {:.3g}% of the wall time", 100 * reading.share));
    }
    clocked.workloads.push_back({[query = clocks.query, work, runs = reading.batch] {
      return Lap{query(repeated(work, runs)) / runs, runs};
    }});
  }
  return clocked;
}

}  // namespace omnishadow::bench
