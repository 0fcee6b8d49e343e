#include "golden/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/text.hpp"

namespace omnishadow {
namespace {

struct TileKind {
  const char* name;
  std::uint16_t TileError::* measured;
  TileBudget LightBudget::* budget;
};

constexpr std::array<TileKind, 2> tile_kinds{
    {{"leak", &TileError::leak, &LightBudget::leak}, {"acne", &TileError::acne, &LightBudget::acne}}};

/// Describes the score that is farthest over its limit, and names the others that are over.
std::string score_overrun(const Scores& scores, const Scores& budget, std::uint64_t judged,
                          double snapping = 0) {
  const double pixels = std::max(static_cast<double>(judged), 1.0);
  const auto limit = [&](const ScoreField& field) {
    return (light_margin.limit(budget.*field.value * pixels) + snapping) / pixels;
  };
  std::vector<ScoreField> over;
  for (const ScoreField& field : score_fields) {
    if (scores.*field.value > limit(field)) over.push_back(field);
  }
  if (over.empty()) return {};
  std::ranges::stable_sort(over, std::greater(),
                           [&](const ScoreField& field) { return scores.*field.value / limit(field); });
  const ScoreField& first = over.front();
  std::string message =
      fmt::format("{} {} is over its budget of {} (limit {})", first.name, percent_text(scores.*first.value),
                  percent_text(budget.*first.value), percent_text(limit(first)));
  for (std::size_t index = 1; index < over.size(); ++index) {
    message += index > 1         ? (index + 1 == over.size() ? " and " : ", ")
               : over.size() > 2 ? ", as are "
                                 : ", as is ";
    message += over[index].name;
  }
  return message;
}

std::string tile_message(const char* kind, double pixels, int budget, Pixel corner) {
  return fmt::format(
      "{0} of {1:.1f} pixels in one {2}x{2} tile is over its budget of {3} (limit {4:.1f}), near ({5}, {6})",
      kind, pixels, score_tile, budget, tile_margin.limit(budget), corner.x + score_tile / 2,
      corner.y + score_tile / 2);
}

/// The tile that is farthest over its limit.
struct WorstTile {
  std::string message;
  Pixel place;
};

WorstTile tile_overrun(const MaskScore& score, const LightBudget& budget) {
  WorstTile worst;
  double farthest = 0;
  for (const TileKind& kind : tile_kinds) {
    for (std::size_t index = 0; index < score.tiles.size(); ++index) {
      const double pixels = score.tiles[index].*kind.measured / 255.0;
      if (pixels <= tile_margin.pixels) continue;
      const Pixel corner = tile_corner(score, index);
      const int allowed = (budget.*kind.budget).at(corner);
      if (pixels - tile_margin.limit(allowed) <= farthest) continue;
      farthest = pixels - tile_margin.limit(allowed);
      worst = {tile_message(kind.name, pixels, allowed, corner),
               {corner.x + score_tile / 2, corner.y + score_tile / 2}};
    }
  }
  return worst;
}

std::string ranked_tile_overrun(const LightBudget& measured, const LightBudget& budget) {
  for (const TileKind& kind : tile_kinds) {
    const TileBudget& tiles = measured.*kind.budget;
    for (std::size_t rank = 0; rank <= tiles.worst.size(); ++rank) {
      const int allowed = (budget.*kind.budget).at_rank(rank);
      if (tiles.at_rank(rank) <= tile_margin.limit(allowed)) continue;
      return fmt::format("{} of {} pixels in one tile is over its budget of {} (limit {:.1f})", kind.name,
                         tiles.at_rank(rank), allowed, tile_margin.limit(allowed));
    }
  }
  return {};
}

/// All the lights as one, with the worst tile of any of them.
LightBudget as_one_light(const Budget& budget) {
  LightBudget all{.scores = budget.total()};
  for (const LightBudget& light : budget.lights) {
    all.judged += light.judged;
    for (const TileKind& kind : tile_kinds) {
      (all.*kind.budget).rest = std::max((all.*kind.budget).rest, (light.*kind.budget).at_rank(0));
    }
  }
  return all;
}

std::string why_light_is_worse(const LightBudget& measured, const LightBudget& budget) {
  const std::string message = score_overrun(measured.scores, budget.scores, measured.judged);
  return message.empty() ? ranked_tile_overrun(measured, budget) : message;
}

std::string of_light(std::size_t light, std::size_t lights, const std::string& message) {
  return lights == 1 ? message : fmt::format("light {}: {}", light, message);
}

}  // namespace

double snapping_pixels(const Image& golden, int subpixel_bits) {
  const auto differing = [&](std::size_t step) {
    return std::transform_reduce(golden.bytes.begin() + std::min(step, golden.bytes.size()),
                                 golden.bytes.end(), golden.bytes.begin(), 0U, std::plus(),
                                 std::not_equal_to());
  };
  return std::ldexp(differing(1) + differing(golden.width), -std::min(subpixel_bits, 8) - 2);
}

std::vector<Overrun> find_overruns(std::span<const MaskScore> lights, const Budget& budget,
                                   std::span<const double> snapping) {
  std::vector<Overrun> overruns;
  for (std::size_t light = 0; light < lights.size(); ++light) {
    const MaskScore& score = lights[light];
    const LightBudget& allowed = budget.lights.at(light);
    const WorstTile tile = tile_overrun(score, allowed);
    std::string message = score_overrun(score.sums.scores(), allowed.scores, score.sums.judged,
                                        snapping.empty() ? 0 : snapping[light]);
    // The worst tile of all may be one that the budget has accepted, so a tile that is over comes first.
    const Pixel place = tile.message.empty() ? score.worst : tile.place;
    message =
        message.empty() ? tile.message : fmt::format("{}, worst near ({}, {})", message, place.x, place.y);
    if (!message.empty())
      overruns.push_back({static_cast<int>(light), of_light(light, lights.size(), message)});
  }
  return overruns;
}

std::string why_worse(const Budget& measured, const Budget& budget) {
  if (measured.lights.size() != budget.lights.size()) {
    return why_light_is_worse(as_one_light(measured), as_one_light(budget));
  }
  for (std::size_t light = 0; light < measured.lights.size(); ++light) {
    const std::string message = why_light_is_worse(measured.lights[light], budget.lights[light]);
    if (!message.empty()) return of_light(light, measured.lights.size(), message);
  }
  return {};
}

}  // namespace omnishadow
