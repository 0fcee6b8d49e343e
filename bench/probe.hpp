#pragma once

#include "bench/session.hpp"
#include "bench/tune.hpp"

namespace omnishadow::bench {

/// Measures real techniques on one scene, for `tune`. The device and the scene must outlive it.
/// Throws InputError if no pixel is judged; a shader that does not compile is a RenderError from the probe.
Probe probe_of(Device& device, const Scene& scene, std::function<void(std::string_view step)> announce);

}  // namespace omnishadow::bench
