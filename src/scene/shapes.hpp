#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/model.hpp"

namespace omnishadow {

/// Every shape is centred on the origin, fits the unit cube and is wound outward. All but `plane` are closed.
struct Shape {
  std::string name;
  std::optional<int>
      segments;             ///< Round a curved shape (default 48), or along a flat one's edge (default 1).
  double thickness = 0.25;  ///< Of a torus's tube.
};

const std::vector<std::string>& shape_names();

/// The fewest segments that make the shape.
int fewest_segments(const std::string& name);

/// The welded mesh. `shape.name` is one of `shape_names`. Throws InputError past the limit on triangles.
Mesh make_shape(const Shape& shape);

}  // namespace omnishadow
