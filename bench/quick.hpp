#pragma once

#include <string>
#include <vector>

#include "render/renderer.hpp"
#include "result/result.hpp"
#include "scene/scene.hpp"
#include "spec/spec.hpp"

namespace omnishadow::bench {

/// Times `specs` side by side on one scene for about `seconds`, against the first that the context can run.
/// The result has one case for each spec, in order, with its `times`: the three phases, then `shadow_cost`.
/// A spec that cannot run has none, and a status and message that say why. It also has the comparisons and
/// any notes, such as the caveat on a software renderer. Masks are not scored: the caller does that.
/// Nothing else should run on the machine meanwhile.
RunResult time_techniques(Device& device, const Scene& scene, const std::vector<Spec>& specs, double seconds);

/// The `seconds` for each of so many scenes that keeps a whole `run` to about a minute.
double seconds_for_each(std::size_t scenes);

}  // namespace omnishadow::bench
