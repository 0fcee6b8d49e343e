#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/rounds.hpp"

namespace omnishadow::gl {
class Context;
}

namespace omnishadow::bench {

/// Issues GL commands, without waiting for them.
using Work = std::function<void()>;

/// Each does the work, waits for it, and returns the seconds that it took.
struct Clocks {
  std::function<double(const Work&)> wall;
  std::function<double(const Work&)> query;  ///< The driver's timer query; empty where it is not to be tried.
};

enum class ClockChoice {
  automatic,  ///< Timer queries are tried on a GPU.
  wall,
  query,  ///< They are tried on any renderer.
};

/// From here on the process keeps the memory that it frees, which steadies its times.
Clocks clocks_of(const gl::Context& context, ClockChoice choice);

/// Works that are all timed by one clock, so that they can be compared.
struct Clocked {
  std::string clock;  ///< `wall` or `query`.
  std::vector<Workload> workloads;
  std::string refusal;  ///< Why timer queries were tried and not used.
};

/// Uses timer queries if they agree with the wall clock on every one of the works, each repeated for long
/// enough that the wait for the GPU is small beside it. A driver can be right about one pass and wrong about
/// the next.
Clocked choose_clock(const Clocks& clocks, const std::vector<Work>& works);

}  // namespace omnishadow::bench
