#include "scene/transform.hpp"

#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

namespace omnishadow {

glm::dvec2 cos_sin(double degrees) {
  const double within_turn = std::fmod(degrees, 360);
  const double quarters = std::floor(within_turn / 90 + 0.5);
  const double x = (within_turn - 90 * quarters) * (std::numbers::pi / 180);
  // Taylor series by Horner's rule; within 45 degrees, nine terms reach a double's precision.
  double cosine = 1;
  double sine = 1;
  for (int n = 18; n > 0; n -= 2) {
    cosine = 1 - cosine * x * x / (n * (n - 1));
    sine = 1 - sine * x * x / (n * (n + 1));
  }
  glm::dvec2 result(cosine, sine * x);
  for (int turns = static_cast<int>(quarters) & 3; turns > 0; --turns) result = {-result.y, result.x};
  return result;
}

glm::dmat3 rotation_from_degrees(glm::dvec3 degrees) {
  const glm::dvec2 x = cos_sin(degrees.x);
  const glm::dvec2 y = cos_sin(degrees.y);
  const glm::dvec2 z = cos_sin(degrees.z);
  return glm::dmat3(z.x, z.y, 0, -z.y, z.x, 0, 0, 0, 1) * glm::dmat3(y.x, 0, -y.y, 0, 1, 0, y.y, 0, y.x) *
         glm::dmat3(1, 0, 0, 0, x.x, x.y, 0, -x.y, x.x);
}

glm::dmat4 compose(glm::dvec3 position, const glm::dmat3& rotation, glm::dvec3 scale) {
  return {{rotation[0] * scale.x, 0}, {rotation[1] * scale.y, 0}, {rotation[2] * scale.z, 0}, {position, 1}};
}

std::optional<glm::dmat3> view_axes(glm::dvec3 forward, glm::dvec3 up) {
  const glm::dvec3 side = glm::cross(forward, up);
  if (!(glm::length(side) > 1e-9 * glm::length(forward) * glm::length(up))) return {};
  const glm::dvec3 right = glm::normalize(side);
  const glm::dvec3 back = -glm::normalize(forward);
  return glm::dmat3(right, glm::cross(back, right), back);
}

}  // namespace omnishadow
