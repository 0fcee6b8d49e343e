#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/rounds.hpp"
#include "spec/spec.hpp"

namespace omnishadow::bench {

struct TuneRequest {
  std::vector<std::string> starts;  ///< The specs to search from. A key that one sets is left as it is.
  std::string filter;               ///< For every start; if empty, bilinear for those that name none.
  std::optional<double> max_error;  ///< A fraction. Asks for the least time within it.
  std::optional<double> max_ms;     ///< Asks for the least error within it.
  double seconds = 60;
  int default_size = 1024;
};

/// Of `shadow_pass` and `sampling` together.
struct TuneTimes {
  double first_ms = 0;
  std::vector<Interval> ratios;  ///< Each technique's over the first's, from paired rounds.
};

/// How the search measures.
struct Probe {
  /// None if the technique cannot run here, or is past a limit.
  std::function<std::optional<double>(const Spec&)> error;
  /// Times techniques that can run, side by side with the first, for about so many seconds.
  std::function<TuneTimes(const std::vector<Spec>&, double seconds)> times;
  std::function<double()> now = wall_seconds;
};

struct TunePoint {
  Spec spec;
  double error = 0;
  Interval ratio;  ///< Its time over the reference's.
};

struct Tuning {
  TunePoint reference;              ///< `cube` with the user's filter; `cube-passes` where that cannot run.
  std::vector<TunePoint> frontier;  ///< Those that nothing beats on both error and time, fastest first.
  TunePoint best;    ///< With no limit, the best trade of those that beat the reference on both.
  bool met = false;  ///< If not, `best` is only the nearest to what was asked.
  std::size_t tried = 0;
  double reference_ms = 0;

  double ms(const TunePoint& point) const { return point.ratio.middle * reference_ms; }
};

/// Searches preset, format, size and bias. Throws InputError for a filter that no start takes, and
/// Unsupported if none can run.
Tuning tune(const TuneRequest& request, const Probe& probe);

}  // namespace omnishadow::bench
