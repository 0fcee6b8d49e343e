#pragma once

#include <optional>
#include <string>

#include "scene/scene.hpp"
#include "truth/tracer.hpp"

namespace omnishadow {

/// If the light reaches almost nothing in its golden because casters surround it: a note that names them.
std::optional<std::string> describe_enclosure(const Scene& scene, const Tracer& tracer, std::size_t light,
                                              const Image& golden);

}  // namespace omnishadow
