#include "scene/shapes.hpp"

#include <algorithm>

#include "scene/transform.hpp"

namespace omnishadow {
namespace {

// Adds a sheet of quads with corners at point(column, row), facing along d/dcolumn x d/drow. Where an edge
// has no length, as at a pole, the empty triangle is left out.
template <typename Point>
void add_sheet(Mesh& mesh, int columns, int rows, const Point& point) {
  const auto first = static_cast<unsigned>(mesh.positions.size());
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) mesh.positions.emplace_back(point(column, row));
  }
  const auto add = [&](unsigned a, unsigned b, unsigned c) {
    const std::vector<glm::vec3>& at = mesh.positions;
    if (at[a] != at[b] && at[b] != at[c] && at[c] != at[a]) mesh.triangles.emplace_back(a, b, c);
  };
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const unsigned near = first + row * (columns + 1) + column;
      const unsigned far = near + columns + 1;
      add(near, near + 1, far + 1);
      add(near, far + 1, far);
    }
  }
}

// A unit square that faces along `axis` (or against it, if `sign` is -1), `height` out from the origin.
void add_square(Mesh& mesh, int segments, int axis, int sign, double height) {
  add_sheet(mesh, segments, segments, [&](int column, int row) {
    glm::dvec3 point;
    point[axis] = sign * height;
    point[(axis + 1) % 3] = sign * (2 * column - segments) / (2.0 * segments);
    point[(axis + 2) % 3] = (2 * row - segments) / (2.0 * segments);
    return point;
  });
}

Mesh make_flat(bool box, int segments) {
  check_triangle_count((box ? 12.0 : 2.0) * segments * segments);
  Mesh mesh;
  if (!box) add_square(mesh, segments, 1, 1, 0);
  for (int face = 0; box && face < 6; ++face) add_square(mesh, segments, face / 2, 1 - face % 2 * 2, 0.5);
  return mesh;
}

// Points (radius, y) from the bottom up, round the outside.
std::vector<glm::dvec2> profile_of(const Shape& shape, int segments) {
  if (shape.name == "cylinder") return {{0, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {0, 0.5}};
  const bool sphere = shape.name == "sphere";
  const int steps = std::max(segments / 2, sphere ? 2 : 3);
  const double tube = shape.thickness / 2;
  std::vector<glm::dvec2> profile;
  for (int step = 0; step <= steps; ++step) {
    profile.push_back(sphere ? 0.5 * cos_sin(180.0 * step / steps - 90)
                             : glm::dvec2(0.5 - tube, 0) + tube * cos_sin(360.0 * step / steps));
  }
  return profile;
}

Mesh make_round(const Shape& shape, int segments) {
  const std::vector<glm::dvec2> profile = profile_of(shape, segments);
  const int rows = static_cast<int>(profile.size()) - 1;
  check_triangle_count(2.0 * segments * rows);
  std::vector<glm::dvec2> ring(segments + 1);
  for (int step = 0; step <= segments; ++step) ring[step] = cos_sin(360.0 * step / segments);
  Mesh mesh;
  add_sheet(mesh, segments, rows, [&](int column, int row) {
    return glm::dvec3(profile[row].x * ring[column].x, profile[row].y, -profile[row].x * ring[column].y);
  });
  return mesh;
}

bool is_flat(const std::string& name) { return name == "box" || name == "plane"; }

}  // namespace

const std::vector<std::string>& shape_names() {
  static const std::vector<std::string> names{"box", "plane", "sphere", "cylinder", "torus"};
  return names;
}

int fewest_segments(const std::string& name) { return is_flat(name) ? 1 : 3; }

Mesh make_shape(const Shape& shape) {
  Mesh mesh = is_flat(shape.name) ? make_flat(shape.name == "box", shape.segments.value_or(1))
                                  : make_round(shape, shape.segments.value_or(48));
  weld(mesh);
  return mesh;
}

}  // namespace omnishadow
