#include "shadow/casters.hpp"

#include <algorithm>
#include <span>

#include <meshoptimizer.h>

#include "base/parallel.hpp"
#include "shadow/simplifier.hpp"

namespace omnishadow {
namespace {

Level clustered(const LocalMesh& mesh, float error) {
  std::vector<meshopt_Meshlet> meshlets(
      meshopt_buildMeshletsBound(mesh.indices.size(), cluster_vertices, cluster_triangles));
  std::vector<unsigned> vertices(meshlets.size() * cluster_vertices);
  std::vector<std::uint8_t> corners(meshlets.size() * cluster_triangles * 3);
  meshlets.resize(meshopt_buildMeshletsScan(meshlets.data(), vertices.data(), corners.data(),
                                            mesh.indices.data(), mesh.indices.size(), mesh.positions.size(),
                                            cluster_vertices, cluster_triangles));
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
      LocalMesh mesh(scene, piece.triangles);
      Caster& caster = by_part[part_index][index];
      caster = {{},
                piece.shell,
                piece.chunk,
                part.cutout ? static_cast<int>(part_index) : Draw::opaque,
                {clustered(mesh, 0)}};
      for (const Cluster& cluster : caster.levels[0].clusters) caster.bounds.add(cluster.bounds);
      // Moving a cutout's vertices would move its holes.
      if (!simplify || part.cutout) return;
      simplify_by_halves(mesh, piece.chunk,
                         [&](float error) { caster.levels.push_back(clustered(mesh, error)); });
    });
  });
  std::vector<Caster> casters;
  for (std::vector<Caster>& some : by_part) std::ranges::move(some, std::back_inserter(casters));
  return casters;
}

}  // namespace omnishadow
