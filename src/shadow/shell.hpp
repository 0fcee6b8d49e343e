#pragma once

#include "shadow/casters.hpp"

namespace omnishadow {

/// Whether `point` is sure to lie outside the caster's surface, with its holes capped. From there, a ray that
/// misses the holes meets a front face before any back face.
bool is_outside(const Scene& scene, const Caster& caster, glm::vec3 point);

}  // namespace omnishadow
