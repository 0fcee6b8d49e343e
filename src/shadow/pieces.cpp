#include "shadow/pieces.hpp"

#include <algorithm>
#include <map>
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

constexpr std::size_t most_holes = 48;  ///< Past this, testing them costs more than the back faces.

struct Surface {
  std::vector<glm::uvec3> triangles;
  Shell shell;
  double volume = 0;  ///< Six times that of the capped surface; negative if it faces inwards.
};

/// Sets of a part's vertices, as a union-find forest.
class VertexSets {
 public:
  explicit VertexSets(const Part& part) : first_(part.first_vertex), parents_(part.vertex_count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  /// The set's number, below the part's vertex count.
  std::uint32_t find(std::uint32_t vertex) {
    std::uint32_t at = vertex - first_;
    while (parents_[at] != at) at = parents_[at] = parents_[parents_[at]];
    return at;
  }
  void join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t root = find(a);
    parents_[find(b)] = root;
  }

 private:
  std::uint32_t first_;
  std::vector<std::uint32_t> parents_;
};

template <class Visit>
void for_each_edge(std::span<const glm::uvec3> triangles, Visit visit) {
  for (const glm::uvec3& triangle : triangles) {
    visit(triangle.x, triangle.y);
    visit(triangle.y, triangle.z);
    visit(triangle.z, triangle.x);
  }
}

std::uint64_t edge_hash(std::uint32_t from, std::uint32_t to) {
  std::uint64_t bits = (std::uint64_t{from} << 32U | to) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 29U) * 0xBF58476D1CE4E5B9U;
  return bits ^ bits >> 32U;
}

/// Finds the surface's holes, and adds their caps to its volume. `unmatched` is not zero for the vertices on
/// a rim.
void find_holes(const Scene& scene, const Part& part, std::span<const std::uint64_t> unmatched,
                VertexSets& rims, Surface& surface) {
  const auto on_rim = [&](std::uint32_t from, std::uint32_t to) {
    return unmatched[from - part.first_vertex] != 0 && unmatched[to - part.first_vertex] != 0;
  };
  for_each_edge(surface.triangles, [&](std::uint32_t from, std::uint32_t to) {
    if (on_rim(from, to)) rims.join(from, to);
  });
  std::map<std::uint32_t, Bounds> holes;
  const auto spoke = [&](std::uint32_t vertex) {
    return glm::dvec3(scene.positions[vertex] - scene.positions[surface.triangles[0].x]);
  };
  for_each_edge(surface.triangles, [&](std::uint32_t from, std::uint32_t to) {
    if (!on_rim(from, to)) return;
    const std::uint32_t rim = rims.find(from);
    holes[rim].add(scene.positions[from]);
    // The cap is a fan from one vertex of the rim. Edges that have a reverse cancel out.
    surface.volume += glm::dot(spoke(rim + part.first_vertex), glm::cross(spoke(to), spoke(from)));
  });
  for (const auto& [rim, bounds] : holes) surface.shell.holes.push_back(bounds);
}

std::vector<Surface> connected_surfaces(const Scene& scene, const Part& part) {
  const auto triangles = std::span(scene.triangles).subspan(part.first_triangle, part.triangle_count);
  VertexSets connected(part);
  std::vector<std::uint64_t> unmatched(
      part.vertex_count);  // Sums of hashes, in which an edge cancels its reverse.
  for_each_edge(triangles, [&](std::uint32_t from, std::uint32_t to) {
    connected.join(from, to);
    const std::uint64_t hash = edge_hash(from, to) - edge_hash(to, from);
    unmatched[from - part.first_vertex] += hash;
    unmatched[to - part.first_vertex] += hash;
  });

  std::vector<Surface> surfaces;
  std::vector<int> surface_of(part.vertex_count, -1);
  for (const glm::uvec3& triangle : triangles) {
    if (triangle.x == triangle.y || triangle.y == triangle.z || triangle.z == triangle.x) continue;
    int& index = surface_of[connected.find(triangle.x)];
    if (index < 0) index = static_cast<int>(surfaces.size());
    Surface& surface = index == std::ssize(surfaces) ? surfaces.emplace_back() : surfaces[index];
    surface.triangles.push_back(triangle);
    std::array<glm::dvec3, 3> spokes{};
    for (int corner = 0; corner < 3; ++corner) {
      surface.shell.bounds.add(scene.positions[triangle[corner]]);
      spokes[corner] = scene.positions[triangle[corner]] - scene.positions[surface.triangles[0].x];
    }
    surface.volume += glm::dot(spokes[0], glm::cross(spokes[1], spokes[2]));
  }
  VertexSets rims(part);
  for (Surface& surface : surfaces) find_holes(scene, part, unmatched, rims, surface);
  return surfaces;
}

/// Along a space-filling curve, so that neighbours in the list are neighbours in space.
void sort_by_place(std::vector<Surface>& surfaces) {
  std::vector<glm::vec3> centres;
  centres.reserve(surfaces.size());
  for (const Surface& surface : surfaces)
    centres.push_back((surface.shell.bounds.low + surface.shell.bounds.high) / 2.F);
  std::vector<unsigned> places(surfaces.size());
  meshopt_spatialSortRemap(places.data(), &centres[0].x, centres.size(), sizeof(glm::vec3));
  std::vector<Surface> sorted(surfaces.size());
  for (std::size_t i = 0; i < surfaces.size(); ++i) sorted[places[i]] = std::move(surfaces[i]);
  surfaces = std::move(sorted);
}

/// Halves a large surface across its longest side until the chunks are small enough.
void add_chunks(const Scene& scene, std::span<glm::uvec3> triangles, const Shell& shell,
                std::vector<Piece>& pieces) {
  if (triangles.size() <= largest_piece) {
    pieces.push_back({{triangles.begin(), triangles.end()}, shell, true});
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
  add_chunks(scene, triangles.first(half), shell, pieces);
  add_chunks(scene, triangles.subspan(half), shell, pieces);
}

}  // namespace

std::vector<Piece> split_into_pieces(const Scene& scene, const Part& part) {
  std::vector<Surface> surfaces = connected_surfaces(scene, part);
  const bool crowded = surfaces.size() > crowd;
  if (crowded) sort_by_place(surfaces);

  std::vector<Piece> pieces;
  Piece merging;
  for (Surface& surface : surfaces) {
    if (surface.volume < 0) {
      for (glm::uvec3& triangle : surface.triangles) std::swap(triangle.y, triangle.z);
    }
    if (surface.triangles.size() > largest_piece) {
      add_chunks(scene, surface.triangles, surface.shell, pieces);
    } else if (!crowded || surface.triangles.size() >= merged_piece) {
      pieces.push_back({std::move(surface.triangles), surface.shell});
    } else {
      merging.triangles.append_range(surface.triangles);
      merging.shell.bounds.add(surface.shell.bounds);
      merging.shell.holes.append_range(surface.shell.holes);
      if (merging.triangles.size() >= merged_piece) pieces.push_back(std::exchange(merging, {}));
    }
    surface = {};
  }
  if (!merging.triangles.empty()) pieces.push_back(std::move(merging));
  for (Piece& piece : pieces) {
    if (part.cutout || piece.shell.holes.size() > most_holes) piece.shell = {};
  }
  return pieces;
}

}  // namespace omnishadow
