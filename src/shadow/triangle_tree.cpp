#include "shadow/triangle_tree.hpp"

#include <algorithm>

#include "shadow/distance.hpp"

namespace omnishadow {
namespace {

constexpr std::size_t branches = 4;
constexpr int tests_a_point = 100;  ///< Of triangles, on average; most take two or three.

}  // namespace

struct TriangleTree::Search {
  glm::vec3 point{};
  float reach = 0;
  std::int64_t tests_left = 0;
  std::size_t found = 0;

  bool meets(const Bounds& box) const {
    const glm::vec3 gap = glm::max(box.low - point, point - box.high);
    return std::max(std::max(gap.x, gap.y), gap.z) <= reach;
  }
};

TriangleTree::TriangleTree(std::span<const glm::vec3> positions, std::span<const unsigned> indices)
    : triangles_(indices.size() / 3), tiers_{std::vector<Bounds>(triangles_.size())} {
  for (std::size_t at = 0; at < indices.size(); ++at)
    tiers_[0][at / 3].add(triangles_[at / 3][at % 3] = positions[indices[at]]);
  while (tiers_.back().size() > 1) {
    std::vector<Bounds> above((tiers_.back().size() + branches - 1) / branches);
    for (std::size_t at = 0; at < tiers_.back().size(); ++at) above[at / branches].add(tiers_.back()[at]);
    tiers_.push_back(std::move(above));
  }
}

bool TriangleTree::finds(Search& search, std::size_t tier, std::size_t index) const {
  if (tier == 0) {
    --search.tests_left;
    search.found = index;
    return distance_to(triangles_[index], search.point) <= search.reach;
  }
  const std::vector<Bounds>& below = tiers_[tier - 1];
  for (std::size_t at = index * branches; at < std::min(below.size(), (index + 1) * branches); ++at) {
    if (search.meets(below[at]) && finds(search, tier - 1, at)) return true;
  }
  return false;
}

std::optional<float> TriangleTree::reach_to(std::span<const glm::vec3> points, float least) const {
  const Bounds& all = tiers_.back()[0];
  const float rounding = 1e-6F * farthest_distance(all, glm::vec3(0));
  Search search{.reach = std::max(least, rounding), .tests_left = tests_a_point * (std::ssize(points) + 100)};
  const std::size_t nearby = std::min<std::size_t>(2, tiers_.size() - 1);
  for (const glm::vec3 point : points) {
    search.point = point;
    if (finds(search, nearby, search.found >> 2 * nearby)) continue;
    while (!finds(search, tiers_.size() - 1, 0)) {
      search.reach *= 1.1F;
      if (--search.tests_left < 0) break;
    }
    if (search.tests_left < 0) return {};
  }
  return search.reach;
}

}  // namespace omnishadow
