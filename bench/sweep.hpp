#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/session.hpp"
#include "scene/load.hpp"

namespace omnishadow::bench {

/// The values to try for a technique's key, or for `lights` or `image`, which change the scene.
struct Sweep {
  std::string key;
  std::vector<std::string> values;

  bool changes_scene() const { return key == "lights" || key == "image"; }
};

/// Parses `key=value,value,...`. Throws InputError.
Sweep parse_sweep(std::string_view text);

/// What `bench` is asked to time on each scene.
struct BenchRequest {
  std::vector<std::string> techniques;
  bool named = true;  ///< If not, a technique that cannot take a swept value is left out, not refused.
  std::optional<Sweep> sweep;
  TimingOptions timing;
};

/// An entrant, and the point of the sweep that it stands for.
struct SweptEntrant {
  Entrant entrant;
  std::string technique;
  std::string value;
};

/// The request's techniques at each value of its sweep over a key. At each value they meet the first of them;
/// a lone technique meets itself at the first value. Throws InputError.
std::vector<SweptEntrant> entrants_of(const BenchRequest& request, int default_size);

/// The first `count` of the scene's lights. More are copies, spread closely round the originals and sharing
/// their brightness.
std::vector<Light> lights_for(const Scene& scene, int count);

/// Traces, times and checks one scene, at each point of the sweep. The points share the budget.
BenchResult bench_scene(Device& device, Scene scene, const BenchRequest& request);

}  // namespace omnishadow::bench
