#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/model.hpp"

namespace omnishadow {

/// A model, placed once or more.
struct Object {
  std::shared_ptr<const Model> model;
  std::string name;  ///< For the pieces that have none of their own.
  std::vector<glm::dmat4> world_from_model{glm::dmat4(1)};
  std::vector<glm::vec3> colors;  ///< Taken in turn by its copies; with none, the model's own.
  bool casts = true;
  std::vector<std::string> no_cast;  ///< Shell patterns.
};

/// Every name that `no_cast` can know the piece by.
std::vector<std::string> names_of(const ModelPiece& piece);

/// Whether the shell pattern, or the same text taken literally, is one of the piece's names.
bool matches(const std::string& pattern, const ModelPiece& piece);

/// A box in the coordinates of the scene's file.
struct WorldBox {
  glm::dvec3 low{std::numeric_limits<double>::infinity()};
  glm::dvec3 high{-std::numeric_limits<double>::infinity()};

  glm::dvec3 centre() const { return (low + high) / 2.0; }
};

/// A box round the objects, not always the tightest. Throws InputError if they have no triangle, or too many.
WorldBox box_round(const std::vector<Object>& objects);

/// Bakes the objects into one list of triangles next to the origin. The setting has a camera and a light.
/// Throws InputError past a limit.
Scene flatten(const std::vector<Object>& objects, const Setting& setting);

}  // namespace omnishadow
