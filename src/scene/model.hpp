#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

#include "scene/scene.hpp"

namespace omnishadow {

/// Triangles in their own space.
struct Mesh {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec2> uvs;  ///< One for each position where the mesh has a cutout, else none.
  std::vector<glm::uvec3> triangles;
  Bounds bounds;  ///< Set by `weld`.
};

/// Merges equal vertices and drops unused ones, keeping the triangles and their order.
/// Throws InputError for an index past the last vertex, or a vertex that is not finite.
void weld(Mesh& mesh);

/// Throws InputError past `limits::triangles`. A double, so that products of counts cannot wrap round.
void check_triangle_count(double triangles);

struct Material {
  std::string name;
  glm::vec3 color{0.8F};
  std::optional<Cutout> cutout;
};

/// A mesh as one node of a model draws it.
struct ModelPiece {
  std::size_t mesh = 0;
  Material material;
  std::string name;
  std::vector<std::string> aliases;         ///< The names of its mesh, and of the nodes above it.
  std::vector<glm::dmat4> model_from_mesh;  ///< One for each instance.
  bool casts = true;
};

/// A camera or a light, with its position still in doubles.
template <typename Thing>
struct Placed {
  glm::dvec3 position{};
  Thing thing;
};

/// All of a scene but its geometry. A light's range is 0 where none was given.
struct Setting {
  std::optional<Placed<Camera>> camera;
  std::vector<Placed<Light>> lights;
  glm::vec3 ambient = Scene().ambient;
  float shadow_strength = Scene().shadow_strength;
};

/// What a model file holds, or one shape.
struct Model {
  std::vector<Mesh> meshes;  ///< Each has a triangle.
  std::vector<ModelPiece> pieces;
  Setting setting;
  bool true_intensities = false;  ///< Its lights are in our units, not in candelas or watts.
  std::vector<std::string> notes;

  double triangle_count() const;
  /// Adds a note unless it has that one.
  void note(const std::string& text);
  /// Notes a light that is not a point light.
  void skip_light(const std::string& kind, const std::string& name);
};

/// Loads and welds a model. Throws InputError, naming the file.
Model load_model(const std::filesystem::path& file);

/// The two readers behind `load_model`, which names the file in their errors and welds their meshes.
Model read_gltf(const std::filesystem::path& file);
Model read_with_assimp(const std::filesystem::path& file);

/// The file's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

}  // namespace omnishadow
