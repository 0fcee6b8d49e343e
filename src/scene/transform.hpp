#pragma once

#include <optional>

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace omnishadow {

/// (cos, sin) of an angle in degrees. Unlike libm's, it is exact at right angles and gives the same bits on
/// every machine, which keeps a golden's hash portable.
glm::dvec2 cos_sin(double degrees);

/// A turn about X, then Y, then Z, in degrees.
glm::dmat3 rotation_from_degrees(glm::dvec3 degrees);

/// Scales, then turns, then moves.
glm::dmat4 compose(glm::dvec3 position, const glm::dmat3& rotation, glm::dvec3 scale = glm::dvec3(1));

inline glm::dvec3 transform_point(const glm::dmat4& to_from, glm::dvec3 point) {
  return {to_from * glm::dvec4(point, 1)};
}

/// The axes (right, up, back) of a camera that looks along `forward`; none if that is zero or along `up`.
std::optional<glm::dmat3> view_axes(glm::dvec3 forward, glm::dvec3 up);

}  // namespace omnishadow
