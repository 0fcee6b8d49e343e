#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "result/result.hpp"
#include "score/score.hpp"

namespace omnishadow {

/// One kind of error, tile by tile, in whole pixels' worth. It names only the worst few tiles, so that even a
/// poor technique's budget is one line.
struct TileBudget {
  struct Tile {
    Pixel corner;
    int pixels = 0;
  };
  std::vector<Tile> worst;  ///< Worst first.
  int rest = 0;             ///< The most in any other tile.

  /// For the tile whose top left pixel is `corner`.
  int at(Pixel corner) const;
  /// For the tile that is `rank`th worst, from 0.
  int at_rank(std::size_t rank) const { return rank < worst.size() ? worst[rank].pixels : rest; }
};

struct LightBudget {
  std::uint64_t judged = 0;
  Scores scores;
  TileBudget leak;
  TileBudget acne;
};

/// What one technique scored on one scene when it was accepted.
struct Budget {
  std::string hash;  ///< The scene's `truth_hash` then.
  std::vector<LightBudget> lights;

  /// Over the judged pixels of all lights.
  Scores total() const;
};

/// The top left pixel of the tile `index` of a score.
Pixel tile_corner(const MaskScore& score, std::size_t index);

/// The budget that these scores, one for each light, just meet.
Budget budget_from(std::span<const MaskScore> lights, std::string hash);

}  // namespace omnishadow
