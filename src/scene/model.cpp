#include "scene/model.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/core.h>
#include <meshoptimizer.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/lines.hpp"
#include "base/parallel.hpp"

namespace omnishadow {
namespace {

template <typename Vertex>
void compact(std::vector<Vertex>& vertices, const std::vector<unsigned>& remap, std::size_t count) {
  if (vertices.empty()) return;
  std::vector<Vertex> kept(count);
  meshopt_remapVertexBuffer(kept.data(), vertices.data(), vertices.size(), sizeof(Vertex), remap.data());
  for (const Vertex& vertex : kept) {
    if (glm::any(glm::isnan(vertex)) || glm::any(glm::isinf(vertex))) {
      throw InputError("a vertex is NaN or infinite");
    }
  }
  vertices = std::move(kept);
}

}  // namespace

void weld(Mesh& mesh) {
  const std::size_t vertices = mesh.positions.size();
  for (const glm::uvec3& triangle : mesh.triangles) {
    const unsigned last = std::max({triangle.x, triangle.y, triangle.z});
    if (last >= vertices) {
      throw InputError(fmt::format("a triangle uses vertex {} of a mesh that has {}", last, vertices));
    }
  }
  for (glm::vec3& position : mesh.positions)
    position += 0.0F;  // Vertices are compared as bits: -0 becomes 0.

  auto* indices = reinterpret_cast<unsigned*>(mesh.triangles.data());
  const std::size_t index_count = 3 * mesh.triangles.size();
  const std::array<meshopt_Stream, 2> streams{{{mesh.positions.data(), sizeof(glm::vec3), sizeof(glm::vec3)},
                                               {mesh.uvs.data(), sizeof(glm::vec2), sizeof(glm::vec2)}}};
  std::vector<unsigned> remap(vertices);
  const std::size_t count = meshopt_generateVertexRemapMulti(remap.data(), indices, index_count, vertices,
                                                             streams.data(), mesh.uvs.empty() ? 1 : 2);
  meshopt_remapIndexBuffer(indices, indices, index_count, remap.data());
  compact(mesh.positions, remap, count);
  compact(mesh.uvs, remap, count);
  for (const glm::vec3& position : mesh.positions) mesh.bounds.add(position);
}

void check_triangle_count(double triangles) {
  if (triangles > limits::triangles) {
    throw InputError(fmt::format("{:.0f} triangles are past the limit of {}", triangles, limits::triangles));
  }
}

double Model::triangle_count() const {
  double count = 0;
  for (const ModelPiece& piece : pieces) {
    count += static_cast<double>(piece.model_from_mesh.size()) * meshes[piece.mesh].triangles.size();
  }
  return count;
}

void Model::note(const std::string& text) { add_new(notes, {text}); }

void Model::skip_light(const std::string& kind, const std::string& name) {
  note(fmt::format("skipped the {} light \"{}\": only point lights are supported", kind, name));
}

std::string extension_of(const std::filesystem::path& file) {
  std::string extension = file.extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

Model load_model(const std::filesystem::path& file) {
  try {
    const std::string extension = extension_of(file);
    Model model = extension == ".gltf" || extension == ".glb" ? read_gltf(file) : read_with_assimp(file);
    parallel_for(model.meshes.size(), [&](std::size_t mesh) { weld(model.meshes[mesh]); });
    for (std::string& note : model.notes) note = fmt::format("{}: {}", file.filename().string(), note);
    return model;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace omnishadow
