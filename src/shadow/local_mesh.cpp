#include "shadow/local_mesh.hpp"

#include <algorithm>

#include <meshoptimizer.h>
#include <glm/geometric.hpp>

namespace omnishadow {

LocalMesh::LocalMesh(const Scene& scene, std::span<const glm::uvec3> triangles) {
  std::uint32_t least = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t most = 0;
  for (const glm::uvec3& triangle : triangles) {
    least = std::min({least, triangle.x, triangle.y, triangle.z});
    most = std::max({most, triangle.x, triangle.y, triangle.z});
  }
  // Kept between pieces. An entry counts only if `originals` agrees, so it needs no clearing.
  thread_local std::vector<std::uint32_t> local_of;
  local_of.resize(std::max<std::size_t>(local_of.size(), most - least + 1));
  for (const glm::uvec3& triangle : triangles) {
    for (const std::uint32_t vertex : {triangle.x, triangle.y, triangle.z}) {
      std::uint32_t& local = local_of[vertex - least];
      if (local >= originals.size() || originals[local] != vertex) {
        local = originals.size();
        originals.push_back(vertex);
        positions.push_back(scene.positions[vertex]);
      }
      indices.push_back(local);
    }
  }
  sort();
}

double LocalMesh::area() const {
  double sum = 0;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    const glm::vec3 first = positions[indices[i]];
    sum += glm::length(glm::cross(glm::dvec3(positions[indices[i + 1]] - first),
                                  glm::dvec3(positions[indices[i + 2]] - first)));
  }
  return sum / 2;
}

void LocalMesh::sort() {
  meshopt_spatialSortTriangles(indices.data(), indices.data(), indices.size(), &positions[0].x,
                               positions.size(), sizeof(glm::vec3));
}

void LocalMesh::compact() {
  std::vector<unsigned> remap(positions.size());
  const std::size_t used =
      meshopt_optimizeVertexFetchRemap(remap.data(), indices.data(), indices.size(), remap.size());
  meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
  meshopt_remapVertexBuffer(positions.data(), positions.data(), remap.size(), sizeof(glm::vec3),
                            remap.data());
  meshopt_remapVertexBuffer(originals.data(), originals.data(), remap.size(), sizeof(std::uint32_t),
                            remap.data());
  positions.resize(used);
  originals.resize(used);
}

}  // namespace omnishadow
