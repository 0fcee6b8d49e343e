#pragma once

#include <string>

#include "scene/scene.hpp"

namespace omnishadow {

/// The bytes of a GLB file with the scene's geometry, cutouts, camera and lights, in the scene's own
/// recentred coordinates. What glTF has no word for (`casts`, `shadows`, the image size) is in `extras`, so
/// that the file loads back to the same goldens.
std::string export_glb(const Scene& scene);

/// JSON for an engine that draws that file: `format`, `name`, `origin`, `camera` (`size`, `position`,
/// `target`, `up`, `fov`, `near`, `far`, and the column-major `view` and `projection`, for GL's clip space),
/// `lights`
/// (`position`, `range`, `color`, `intensity`, `shadows`), `ambient`, `shadow_strength` and `shadow_size`.
std::string export_json(const Scene& scene);

}  // namespace omnishadow
