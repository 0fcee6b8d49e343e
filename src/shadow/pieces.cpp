#include "shadow/pieces.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include <meshoptimizer.h>
#include <glm/geometric.hpp>

namespace omnishadow {
namespace {

constexpr std::size_t largest_piece = 1 << 15;  ///< Bounds the simplifier's memory, and shares out its work.
constexpr std::size_t crowd = 256;  ///< With more surfaces than this, a part's small ones are merged.
constexpr std::size_t merged_piece = 256;

struct Surface {
  std::vector<glm::uvec3> triangles;
  Bounds bounds;
  std::uint64_t unmatched_edges = 0;  ///< A sum of hashes, in which an edge cancels its reverse.
  double volume = 0;
};

std::uint64_t edge_hash(std::uint32_t from, std::uint32_t to) {
  std::uint64_t bits = (std::uint64_t{from} << 32U | to) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 29U) * 0xBF58476D1CE4E5B9U;
  return bits ^ bits >> 32U;
}

std::vector<Surface> connected_surfaces(const Scene& scene, const Part& part) {
  const auto triangles = std::span(scene.triangles).subspan(part.first_triangle, part.triangle_count);
  std::vector<std::uint32_t> parent(part.vertex_count);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](std::uint32_t vertex) {
    std::uint32_t at = vertex - part.first_vertex;
    while (parent[at] != at) at = parent[at] = parent[parent[at]];
    return at;
  };
  for (const glm::uvec3& triangle : triangles) {
    const std::uint32_t joined = root(triangle.x);
    parent[root(triangle.y)] = joined;
    parent[root(triangle.z)] = joined;
  }

  std::vector<Surface> surfaces;
  std::vector<int> surface_of(part.vertex_count, -1);
  for (const glm::uvec3& triangle : triangles) {
    if (triangle.x == triangle.y || triangle.y == triangle.z || triangle.z == triangle.x) continue;
    int& index = surface_of[root(triangle.x)];
    if (index < 0) index = static_cast<int>(surfaces.size());
    Surface& surface = index == std::ssize(surfaces) ? surfaces.emplace_back() : surfaces[index];
    surface.triangles.push_back(triangle);
    std::array<glm::vec3, 3> spokes{};
    for (int corner = 0; corner < 3; ++corner) {
      const std::uint32_t from = triangle[corner];
      const std::uint32_t to = triangle[(corner + 1) % 3];
      surface.unmatched_edges += edge_hash(from, to) - edge_hash(to, from);
      surface.bounds.add(scene.positions[from]);
      spokes[corner] = scene.positions[from] - scene.positions[surface.triangles[0].x];
    }
    surface.volume +=
        glm::dot(glm::dvec3(spokes[0]), glm::cross(glm::dvec3(spokes[1]), glm::dvec3(spokes[2])));
  }
  return surfaces;
}

/// Along a space-filling curve, so that neighbours in the list are neighbours in space.
void sort_by_place(std::vector<Surface>& surfaces) {
  std::vector<glm::vec3> centres;
  centres.reserve(surfaces.size());
  for (const Surface& surface : surfaces) centres.push_back((surface.bounds.low + surface.bounds.high) / 2.F);
  std::vector<unsigned> places(surfaces.size());
  meshopt_spatialSortRemap(places.data(), &centres[0].x, centres.size(), sizeof(glm::vec3));
  std::vector<Surface> sorted(surfaces.size());
  for (std::size_t i = 0; i < surfaces.size(); ++i) sorted[places[i]] = std::move(surfaces[i]);
  surfaces = std::move(sorted);
}

/// Halves a large surface across its longest side until the chunks are small enough.
void add_chunks(const Scene& scene, std::span<glm::uvec3> triangles, const Bounds& solid,
                std::vector<Piece>& pieces) {
  if (triangles.size() <= largest_piece) {
    pieces.push_back({{triangles.begin(), triangles.end()}, solid, true});
    return;
  }
  Bounds bounds;
  for (const glm::uvec3& triangle : triangles) bounds.add(scene.positions[triangle.x]);
  const glm::vec3 size = bounds.high - bounds.low;
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  const std::size_t half = triangles.size() / 2;
  std::ranges::nth_element(triangles, triangles.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [&](glm::uvec3 triangle) {
                             return scene.positions[triangle.x][axis] + scene.positions[triangle.y][axis] +
                                    scene.positions[triangle.z][axis];
                           });
  add_chunks(scene, triangles.first(half), solid, pieces);
  add_chunks(scene, triangles.subspan(half), solid, pieces);
}

}  // namespace

std::vector<Piece> split_into_pieces(const Scene& scene, const Part& part) {
  std::vector<Surface> surfaces = connected_surfaces(scene, part);
  const bool crowded = surfaces.size() > crowd;
  if (crowded) sort_by_place(surfaces);

  std::vector<Piece> pieces;
  std::array<Piece, 2> merging;  // The open and the closed.
  for (Surface& surface : surfaces) {
    const bool closed = surface.unmatched_edges == 0 && !part.cutout;
    if (closed && surface.volume < 0) {
      for (glm::uvec3& triangle : surface.triangles) std::swap(triangle.y, triangle.z);
    }
    const Bounds solid = closed ? surface.bounds : Bounds{};
    if (surface.triangles.size() > largest_piece) {
      add_chunks(scene, surface.triangles, solid, pieces);
    } else if (!crowded || surface.triangles.size() >= merged_piece) {
      pieces.push_back({std::move(surface.triangles), solid});
    } else {
      Piece& piece = merging[closed ? 1 : 0];
      piece.triangles.insert(piece.triangles.end(), surface.triangles.begin(), surface.triangles.end());
      piece.solid.add(solid);
      if (piece.triangles.size() >= merged_piece) pieces.push_back(std::exchange(piece, {}));
    }
    surface = {};
  }
  for (Piece& piece : merging) {
    if (!piece.triangles.empty()) pieces.push_back(std::move(piece));
  }
  return pieces;
}

}  // namespace omnishadow
