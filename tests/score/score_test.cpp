#include "score/score.hpp"

#include <algorithm>
#include <random>

#include "score/diagnose.hpp"
#include "tests/base/support.hpp"

namespace omnishadow {
namespace {

// Overlapping rectangles of the three values.
LightTruth random_truth(int width, int height, std::mt19937& random) {
  LightTruth truth{Image::filled(width, height, 1, visibility::lit), Image::filled(width, height)};
  for (int patch = 0; patch < 24; ++patch) {
    const int left = random() % width;
    const int top = random() % height;
    const int right = std::min<int>(width, left + 1 + random() % (1 + width / 3));
    const int bottom = std::min<int>(height, top + 1 + random() % (1 + height / 3));
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) {
        truth.golden.at(x, y) = std::array{0, 0, 128, 255}[patch % 4];
        truth.seams.at(x, y) = patch % 3 == 0 ? 255 : 0;
      }
    }
  }
  return truth;
}

// The definitions of the scores, a pixel at a time.
MaskScore score_by_definition(const LightTruth& truth, const Image& mask) {
  const Image& golden = truth.golden;
  const int radius = golden.height > 720 ? golden.height / 360 : 2;
  MaskScore score{.tile_columns = (golden.width + 15) / 16};
  score.tiles.resize(score.tile_columns * ((golden.height + 15) / 16));
  for (int y = 0; y < golden.height; ++y) {
    for (int x = 0; x < golden.width; ++x) {
      const int value = golden.at(x, y);
      if (value == 128) continue;
      bool band = false;
      for (int j = std::max(0, y - radius); j <= std::min(golden.height - 1, y + radius); ++j) {
        for (int i = std::max(0, x - radius); i <= std::min(golden.width - 1, x + radius); ++i)
          band |= golden.at(i, j) != value;
      }
      const int error = std::abs(mask.at(x, y) - value);
      TileError& tile = score.tiles[y / 16 * score.tile_columns + x / 16];
      (band ? tile.edge : value == 0 ? tile.leak : tile.acne) += error;
      (band ? score.sums.edge : value == 0 ? score.sums.leak : score.sums.acne) += error;
      score.sums.seam += !band && truth.seams.at(x, y) != 0 ? error : 0;
      score.sums.wrong += error / 255.0 > 0.5 ? 1 : 0;
      ++score.sums.judged;
    }
  }
  return score;
}

TEST(Score, FollowsItsDefinitionAtAnySize) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 120; ++trial) {
    const int width = 1 + random() % 70;
    const LightTruth truth =
        random_truth(width, trial % 10 == 0 ? 700 + 15 * trial : 1 + random() % 70, random);
    Image mask = truth.golden;
    for (std::uint8_t& value : mask.bytes) value = random() % (1 + trial % 20) == 0 ? random() : value;
    const MaskScore found = Scorer(truth).score(mask);
    const MaskScore wanted = score_by_definition(truth, mask);
    ASSERT_TRUE(found.sums == wanted.sums && found.tiles == wanted.tiles) << "trial " << trial;
  }
}

// 40 by 20: the left half shadowed, the right half lit, and a seam down column 30.
LightTruth half_shadowed() {
  LightTruth truth{Image::filled(40, 20), Image::filled(40, 20)};
  for (int y = 0; y < 20; ++y) {
    std::fill_n(&truth.golden.at(20, y), 20, visibility::lit);
    truth.seams.at(30, y) = 255;
  }
  return truth;
}

TEST(Score, FlatMasksHaveKnownScoresAndLightsAddByPixel) {
  const Scorer scorer(half_shadowed());
  ErrorSums sums = scorer.score(Image::filled(40, 20, 1, 0)).sums;
  const Scores dark = sums.scores();
  EXPECT_EQ(std::tuple(dark.error, dark.edge, dark.leak, dark.acne, dark.seam, dark.wrong),
            std::tuple(0.5, 0.05, 0.0, 0.45, 0.025, 0.5));
  EXPECT_EQ(scorer.score(Image::filled(40, 20, 1, 255)).sums.scores().leak, 0.45);
  EXPECT_EQ(scorer.score(scorer.golden()).sums.scores().error, 0);
  sums += {.judged = 2400};
  EXPECT_EQ(sums.scores().error, 0.125);
  EXPECT_EQ(ErrorSums().scores().error, 0);
}

TEST(Score, PointsAtTheWorstSpotAndColoursEachKindOfError) {
  const Scorer scorer(half_shadowed());
  Image mask = scorer.golden();
  for (int y = 0; y < 16; ++y) mask.at(19, y) = 255;
  mask.at(3, 3) = 255;
  mask.at(30, 18) = mask.at(35, 18) = 0;
  mask.at(34, 17) = 200;
  const Pixel worst = scorer.score(mask).worst;
  EXPECT_EQ(std::pair(worst.x, worst.y), std::pair(35, 18));
  const Image diff = scorer.diff(mask);
  const auto colour = [&](int x, int y) {
    return std::array<int, 3>{diff.at(x, y, 0), diff.at(x, y, 1), diff.at(x, y, 2)};
  };
  EXPECT_EQ(colour(19, 0), (std::array{255, 214, 0}));
  EXPECT_EQ(colour(3, 3), (std::array{255, 40, 40}));
  EXPECT_EQ(colour(35, 18), (std::array{30, 144, 255}));
  EXPECT_EQ(colour(30, 18), (std::array{255, 0, 255}));
  EXPECT_EQ(colour(25, 5), (std::array{96, 96, 96}));
}

TEST(Score, RefusesAWrongSizeAndADamagedGolden) {
  LightTruth truth = half_shadowed();
  EXPECT_TRUE(refuses([&] { Scorer(truth).score(Image::filled(20, 40)); },
                      "the mask is 20x40, but the scene's image is 40x20"));
  truth.golden.at(1, 1) = 7;
  EXPECT_TRUE(refuses([&] { return Scorer(truth); }, "the golden is damaged"));
}

TEST(Diagnosis, NamesEachSlipInAnImperfectMaskAndNoneInASoundOne) {
  std::mt19937 random(5);
  const Image golden = random_truth(96, 64, random).golden;
  const auto diagnose = [&](const auto& value_at) {
    Image mask = golden;
    for (int y = 0; y < 64; ++y) {
      for (int x = 0; x < 96; ++x) mask.at(x, y) = random() % 100 == 0 ? random() : value_at(x, y);
    }
    return diagnose_mask(golden, mask).value_or("nothing");
  };
  const auto at = [&](int x, int y) { return golden.at(std::clamp(x, 0, 95), std::clamp(y, 0, 63)); };
  EXPECT_EQ(diagnose(at), "nothing");
  Image dim = golden;
  for (std::uint8_t& value : dim.bytes) value /= 255;
  EXPECT_TRUE(mentions(diagnose_mask(golden, dim).value_or(""), "nowhere brighter than 1 of 255"));
  EXPECT_EQ(diagnose([](int, int) { return 0; }), "nothing");
  EXPECT_EQ(diagnose([](int, int) { return 255; }), "nothing");
  EXPECT_TRUE(mentions(diagnose([&](int x, int y) { return at(x, 63 - y); }), "looks upside down:"));
  EXPECT_TRUE(
      mentions(diagnose([&](int x, int y) { return at(95 - x, y); }), "looks mirrored left to right:"));
  EXPECT_TRUE(mentions(diagnose([&](int x, int y) { return 255 - at(x, y); }),
                       "looks inverted (0 is shadowed, 255 lit):"));
  EXPECT_TRUE(mentions(diagnose([&](int x, int y) { return at(x - 1, y); }), "looks shifted 1 pixel right:"));
  EXPECT_TRUE(mentions(diagnose([&](int x, int y) { return at(x + 3, y - 7); }),
                       "looks shifted 3 pixels left and shifted 7 pixels down:"));
  EXPECT_TRUE(mentions(diagnose([&](int x, int y) { return 255 - at(x, 63 - y); }),
                       "looks upside down and inverted"));
}

}  // namespace
}  // namespace omnishadow
