#pragma once

#include <optional>
#include <span>
#include <vector>

#include "scene/scene.hpp"

namespace omnishadow {

/// Triangles, in a tree of boxes over runs of them. Neighbours in the list should be neighbours in space.
class TriangleTree {
 public:
  TriangleTree(std::span<const glm::vec3> positions, std::span<const unsigned> indices);

  /// A distance, of `least` or more, within which each point has a triangle; it may be a tenth more than it
  /// need be. Nothing if that takes too long to find, as among thousands of slivers that cross.
  std::optional<float> reach_to(std::span<const glm::vec3> points, float least) const;

 private:
  struct Search;

  bool finds(Search& search, std::size_t tier, std::size_t index) const;

  std::vector<std::array<glm::vec3, 3>> triangles_;
  std::vector<std::vector<Bounds>>
      tiers_;  ///< The first has a box for each triangle, and the last one for all.
};

}  // namespace omnishadow
