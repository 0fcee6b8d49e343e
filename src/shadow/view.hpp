#pragma once

#include "scene/scene.hpp"
#include "shadow/plan.hpp"

// The camera as GL sees it. Row 0 of a target is the top of the picture, so that read-backs need no flip.
namespace omnishadow {

/// The offset from the camera, at depth 1, of the point (x, y, 1) in pixels.
glm::mat3 ray_from_pixel(const Camera& camera);

/// Projects a point that is relative to the camera. Nothing at least `clearance` away is clipped.
glm::mat4 clip_from_camera(const Camera& camera, float clearance);

/// The pixels in which a light may reach something; empty if it reaches nothing in view.
Rect light_reach(const Scene& scene, const Light& light);

}  // namespace omnishadow
