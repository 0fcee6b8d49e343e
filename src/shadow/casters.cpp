#include "shadow/casters.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <meshoptimizer.h>
#include <glm/geometric.hpp>

#include "base/parallel.hpp"

namespace omnishadow {
namespace {

/// A piece with its vertices numbered from 0, since meshoptimizer's work grows with the largest index.
struct LocalMesh {
  LocalMesh(const Scene& scene, const Piece& piece) {
    std::uint32_t least = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t most = 0;
    for (const glm::uvec3& triangle : piece.triangles) {
      least = std::min({least, triangle.x, triangle.y, triangle.z});
      most = std::max({most, triangle.x, triangle.y, triangle.z});
    }
    // Kept between pieces. An entry counts only if `originals` agrees, so it needs no clearing.
    thread_local std::vector<std::uint32_t> local_of;
    local_of.resize(std::max<std::size_t>(local_of.size(), most - least + 1));
    for (const glm::uvec3& triangle : piece.triangles) {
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
  }

  double area() const {
    double sum = 0;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
      const glm::vec3 first = positions[indices[i]];
      sum += glm::length(glm::cross(glm::dvec3(positions[indices[i + 1]] - first),
                                    glm::dvec3(positions[indices[i + 2]] - first)));
    }
    return sum / 2;
  }

  /// Drops the vertices that no triangle uses.
  void compact() {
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

  std::vector<std::uint32_t> originals;
  std::vector<glm::vec3> positions;
  std::vector<unsigned> indices;
};

Level clustered(const LocalMesh& mesh, float error) {
  std::vector<meshopt_Meshlet> meshlets(
      meshopt_buildMeshletsBound(mesh.indices.size(), cluster_vertices, cluster_triangles));
  std::vector<unsigned> vertices(meshlets.size() * cluster_vertices);
  std::vector<std::uint8_t> corners(meshlets.size() * cluster_triangles * 3);
  // Runs along a space-filling curve cull nearly as well as grown clusters, and take a fraction of the time.
  std::vector<unsigned> sorted(mesh.indices.size());
  meshopt_spatialSortTriangles(sorted.data(), mesh.indices.data(), sorted.size(), &mesh.positions[0].x,
                               mesh.positions.size(), sizeof(glm::vec3));
  meshlets.resize(meshopt_buildMeshletsScan(meshlets.data(), vertices.data(), corners.data(), sorted.data(),
                                            sorted.size(), mesh.positions.size(), cluster_vertices,
                                            cluster_triangles));
  Level level{.error = error};
  for (const meshopt_Meshlet& meshlet : meshlets) {
    Cluster& cluster =
        level.clusters.emplace_back(Cluster{{},
                                            meshlet.vertex_offset,
                                            meshlet.triangle_offset,
                                            static_cast<std::uint16_t>(meshlet.vertex_count),
                                            static_cast<std::uint16_t>(meshlet.triangle_count)});
    for (unsigned& vertex : std::span(vertices).subspan(meshlet.vertex_offset, meshlet.vertex_count)) {
      cluster.bounds.add(mesh.positions[vertex]);
      vertex = mesh.originals[vertex];
    }
  }
  const meshopt_Meshlet& last = meshlets.back();
  level.vertices.assign(vertices.begin(), vertices.begin() + last.vertex_offset + last.vertex_count);
  level.corners.assign(corners.begin(), corners.begin() + last.triangle_offset + 3 * last.triangle_count);
  level.vertices.reserve(level.vertices.size() + level_padding);
  level.vertices.insert(level.vertices.end(), level_padding, level.vertices.back());
  level.corners.reserve(level.corners.size() + 3 * level_padding);
  level.corners.insert(level.corners.end(), 3 * level_padding, 0);
  return level;
}

void add_coarser_levels(LocalMesh& mesh, bool lock_border, std::vector<Level>& levels) {
  const double area = mesh.area();
  while (mesh.indices.size() > 3 * 12) {
    const std::size_t before = mesh.indices.size();
    const float scale = meshopt_simplifyScale(&mesh.positions[0].x, mesh.positions.size(), sizeof(glm::vec3));
    float error = 0;
    mesh.indices.resize(meshopt_simplify(
        mesh.indices.data(), mesh.indices.data(), before, &mesh.positions[0].x, mesh.positions.size(),
        sizeof(glm::vec3), before / 6 * 3, 0.05F, lock_border ? meshopt_SimplifyLockBorder : 0, &error));
    // A wire or a leaf thinner than the error could collapse altogether, and its shadow goes with its area.
    if (mesh.indices.empty() || 10 * mesh.indices.size() > 9 * before || mesh.area() < 0.85 * area) return;
    mesh.compact();
    levels.push_back(clustered(mesh, std::hypot(levels.back().error, error * scale)));
  }
}

}  // namespace

std::vector<Caster> prepare_casters(const Scene& scene, bool simplify) {
  std::vector<std::vector<Caster>> by_part(scene.parts.size());
  parallel_for(scene.parts.size(), [&](std::size_t part_index) {
    const Part& part = scene.parts[part_index];
    if (!part.casts) return;
    std::vector<Piece> pieces = split_into_pieces(scene, part);
    by_part[part_index].resize(pieces.size());
    parallel_for(pieces.size(), [&](std::size_t index) {
      const Piece piece = std::move(pieces[index]);
      LocalMesh mesh(scene, piece);
      Caster& caster = by_part[part_index][index];
      caster = {{},
                piece.shell,
                piece.chunk,
                part.cutout ? static_cast<int>(part_index) : Draw::opaque,
                {clustered(mesh, 0)}};
      for (const Cluster& cluster : caster.levels[0].clusters) caster.bounds.add(cluster.bounds);
      // Moving a cutout's vertices would move its holes.
      if (simplify && !part.cutout) add_coarser_levels(mesh, piece.chunk, caster.levels);
    });
  });
  std::vector<Caster> casters;
  for (std::vector<Caster>& some : by_part) std::ranges::move(some, std::back_inserter(casters));
  return casters;
}

}  // namespace omnishadow
