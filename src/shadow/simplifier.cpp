#include "shadow/simplifier.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <meshoptimizer.h>

#include "shadow/triangle_tree.hpp"

namespace omnishadow {
namespace {

/// Remembers most of the edges that it is shown.
class EdgeMemory {
 public:
  explicit EdgeMemory(const LocalMesh& mesh) : keys_(std::bit_ceil(2 * mesh.indices.size())) {
    new_midpoints(mesh);
  }

  /// Of the edges that it does not remember.
  std::vector<glm::vec3> new_midpoints(const LocalMesh& mesh) {
    std::vector<glm::vec3> points;
    for (std::size_t at = 0; at < mesh.indices.size(); ++at) {
      const unsigned from = mesh.indices[at];
      const unsigned to = mesh.indices[at % 3 == 2 ? at - 2 : at + 1];
      const auto [low, high] = std::minmax(mesh.originals[from], mesh.originals[to]);
      const std::uint64_t key = std::uint64_t{low} << 32U | high;
      if (std::exchange(keys_[key * 0x9E3779B97F4A7C15U >> 40U & (keys_.size() - 1)], key) != key)
        points.push_back((mesh.positions[from] + mesh.positions[to]) / 2.F);
    }
    return points;
  }

 private:
  std::vector<std::uint64_t> keys_;
};

/// The vertices of the triangles `before` that the mesh no longer uses, and the centres of the triangles that
/// had one.
std::vector<glm::vec3> lost_points(std::span<const unsigned> before, const LocalMesh& mesh) {
  enum class Fate : std::uint8_t { lost, listed, kept };
  std::vector<Fate> fates(mesh.positions.size());
  for (const unsigned vertex : mesh.indices) fates[vertex] = Fate::kept;
  std::vector<glm::vec3> points;
  for (std::size_t first = 0; first < before.size(); first += 3) {
    glm::vec3 sum(0);
    bool changed = false;
    for (const unsigned vertex : before.subspan(first, 3)) {
      sum += mesh.positions[vertex];
      if (fates[vertex] == Fate::kept) continue;
      changed = true;
      if (std::exchange(fates[vertex], Fate::listed) == Fate::lost) points.push_back(mesh.positions[vertex]);
    }
    if (changed) points.push_back(sum / 3.F);
  }
  return points;
}

}  // namespace

void simplify_by_halves(LocalMesh& mesh, bool lock_border, const std::function<void(float error)>& take) {
  constexpr std::size_t fewest_indices = 3 * 12;
  if (mesh.indices.size() <= fewest_indices) return;
  const double area = mesh.area();
  EdgeMemory edges(mesh);
  TriangleTree finer(mesh.positions, mesh.indices);
  float error = 0;
  while (mesh.indices.size() > fewest_indices) {
    const std::vector<unsigned> before = mesh.indices;
    const float scale = meshopt_simplifyScale(&mesh.positions[0].x, mesh.positions.size(), sizeof(glm::vec3));
    float estimate = 0;
    mesh.indices.resize(meshopt_simplify(mesh.indices.data(), before.data(), before.size(),
                                         &mesh.positions[0].x, mesh.positions.size(), sizeof(glm::vec3),
                                         before.size() / 6 * 3, 0.05F,
                                         lock_border ? meshopt_SimplifyLockBorder : 0, &estimate));
    // A wire or a leaf thinner than the error could collapse altogether, and its shadow goes with its area.
    if (mesh.indices.empty() || 10 * mesh.indices.size() > 9 * before.size() || mesh.area() < 0.85 * area)
      return;
    const std::vector<glm::vec3> lost = lost_points(before, mesh);
    mesh.sort();
    mesh.compact();

    // The estimate is a mean: a moulding that is lost or filled in can be tens of times as deep.
    TriangleTree coarser(mesh.positions, mesh.indices);
    std::optional<float> step = coarser.reach_to(lost, estimate * scale);
    if (step) step = finer.reach_to(edges.new_midpoints(mesh), *step);
    if (!step) return;
    take(error += *step);
    finer = std::move(coarser);
  }
}

}  // namespace omnishadow
