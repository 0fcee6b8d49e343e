#include "golden/budget.hpp"

#include <algorithm>
#include <cmath>

namespace omnishadow {
namespace {

constexpr std::size_t most_named_tiles = 16;

TileBudget tile_budget(const MaskScore& score, std::uint16_t TileError::* kind) {
  TileBudget budget;
  for (std::size_t index = 0; index < score.tiles.size(); ++index) {
    const int pixels = (score.tiles[index].*kind + 127) / 255;
    if (pixels > 0) budget.worst.push_back({tile_corner(score, index), pixels});
  }
  std::ranges::stable_sort(budget.worst, std::greater(), &TileBudget::Tile::pixels);
  // Single stray pixels are not worth a name.
  budget.rest = std::max(budget.at_rank(most_named_tiles),
                         !budget.worst.empty() && budget.worst.back().pixels == 1 ? 1 : 0);
  std::erase_if(budget.worst, [&](const TileBudget::Tile& tile) { return tile.pixels <= budget.rest; });
  return budget;
}

}  // namespace

int TileBudget::at(Pixel corner) const {
  const auto tile = std::ranges::find(worst, corner, &Tile::corner);
  return tile == worst.end() ? rest : tile->pixels;
}

Scores Budget::total() const {
  double judged = 0;
  for (const LightBudget& light : lights) judged += static_cast<double>(light.judged);
  Scores total;
  for (const LightBudget& light : lights) {
    const double share = static_cast<double>(light.judged) / std::max(judged, 1.0);
    for (const ScoreField& field : score_fields) total.*field.value += light.scores.*field.value * share;
  }
  return total;
}

Pixel tile_corner(const MaskScore& score, std::size_t index) {
  const int tile = static_cast<int>(index);
  return {tile % score.tile_columns * score_tile, tile / score.tile_columns * score_tile};
}

Budget budget_from(std::span<const MaskScore> lights, std::string hash) {
  Budget budget{.hash = std::move(hash)};
  for (const MaskScore& light : lights) {
    Scores scores = light.sums.scores();
    for (const ScoreField& field : score_fields)
      scores.*field.value = std::round(scores.*field.value * 1e7) / 1e7;
    budget.lights.push_back({light.sums.judged, scores, tile_budget(light, &TileError::leak),
                             tile_budget(light, &TileError::acne)});
  }
  return budget;
}

}  // namespace omnishadow
