#include "golden/gate.hpp"

#include <gmock/gmock.h>

#include <random>

#include "base/error.hpp"
#include "golden/record.hpp"
#include "golden/review.hpp"

namespace omnishadow {
namespace {

using testing::HasSubstr;
using enum Review::Verdict;

/// One light of a 1600x640 image with a million judged pixels, so that a pixel is 0.0001%.
struct Light {
  MaskScore score{.sums = {.judged = 1'000'000}, .tile_columns = 100, .tiles = std::vector<TileError>(4000)};

  Light& edge(int pixels) {
    score.sums.edge += pixels * 255;
    return *this;
  }
  Light& leak(int tile, int pixels) {
    score.sums.leak += pixels * 255;
    score.tiles[tile].leak = pixels * 255;
    return *this;
  }
  Light& acne(int tile, int pixels) {
    score.sums.acne += pixels * 255;
    score.tiles[tile].acne = pixels * 255;
    return *this;
  }
};

std::vector<MaskScore> scores_of(std::initializer_list<Light> lights) {
  std::vector<MaskScore> scores;
  for (const Light& light : lights) scores.push_back(light.score);
  return scores;
}

Budget budget_of(std::initializer_list<Light> lights) { return budget_from(scores_of(lights), "scene"); }

Review review(const Budget& recorded, std::initializer_list<Light> lights, const std::string& hash = "scene",
              Consent consent = Consent{}) {
  return review_budget(&recorded, scores_of(lights), hash, consent);
}

TEST(Gate, AllowsTheStatedMarginAndNoMore) {
  const Budget budget = budget_of({Light().edge(4000)});
  const int limit = static_cast<int>(light_margin.limit(4000));
  EXPECT_TRUE(find_overruns(scores_of({Light().edge(limit - 1)}), budget).empty());
  EXPECT_EQ(find_overruns(scores_of({Light().edge(limit + 1)}), budget).size(), 1U);
  EXPECT_THAT(find_overruns(scores_of({Light().edge(8000)}), budget).at(0).message,
              HasSubstr("error 0.800% is over its budget of 0.400% (limit 0.4"));
}

TEST(Gate, AllowsACoarseRasteriserMore) {
  Image golden = Image::filled(100, 100);
  for (int y = 10; y < 26; ++y) std::fill_n(&golden.at(10, y), 16, visibility::lit);
  EXPECT_EQ(snapping_pixels(golden, 4), 1);  // A boundary of 64 pixels, moved by a 64th.
  EXPECT_EQ(snapping_pixels(golden, 8), 1 / 16.0);
  const std::vector<double> snapping{500};
  EXPECT_TRUE(
      find_overruns(scores_of({Light().edge(4500)}), budget_of({Light().edge(4000)}), snapping).empty());
}

TEST(Gate, FindsAThinSeamInALargeImageAndSaysWhere) {
  const Budget budget = budget_of({Light().edge(4000).acne(0, 200).acne(1, 200)});
  const auto overruns =
      find_overruns(scores_of({Light().edge(4000).acne(0, 200).acne(1, 200).acne(305, 16)}), budget);
  ASSERT_EQ(overruns.size(), 1U);
  EXPECT_THAT(overruns[0].message,
              HasSubstr("acne of 16.0 pixels in one 16x16 tile is over its budget of 0"));
  EXPECT_THAT(overruns[0].message, HasSubstr("(88, 56)"));
}

TEST(Gate, OneLightCannotHideBehindAnother) {
  const Budget budget = budget_of({Light().edge(4000), Light().edge(4000)});
  const auto overruns = find_overruns(scores_of({Light().edge(1000), Light().edge(5000)}), budget);
  ASSERT_EQ(overruns.size(), 1U);
  EXPECT_EQ(overruns[0].light, 1);
  EXPECT_THAT(overruns[0].message, testing::StartsWith("light 1: "));
}

TEST(Gate, AnyScoreMeetsItsOwnBudgetOnceStored) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 50; ++trial) {
    Light light;
    for (int tile = 0; tile < trial * trial; ++tile)
      light.leak(tile, random() % 257).acne(3999 - tile, random() % 4);
    const std::string json =
        record_json({.hash = "scene", .lights = 1, .budgets = {{"a \"b\"", budget_of({light})}}});
    const GoldenRecord record = parse_record(json, "golden.json");
    EXPECT_LT(json.size(), 900U);
    EXPECT_EQ(record_json(record), json);
    EXPECT_EQ(review(record.budgets.at("a \"b\""), {light}).verdict, keep);
  }
}

TEST(Review, APoorFirstBudgetNeedsConsent) {
  Light light;
  for (int tile = 0; tile < 50; ++tile) light.leak(tile, 100).acne(tile, 100);
  EXPECT_EQ(review_budget(nullptr, scores_of({light}), "scene", Consent{}).verdict, record);
  light.leak(50, 10);
  EXPECT_EQ(review_budget(nullptr, scores_of({light}), "scene", Consent{}).verdict, refuse);
  EXPECT_EQ(review_budget(nullptr, scores_of({light}), "scene", Consent{.accept = true}).verdict, record);
}

TEST(Review, KeepsTightensOrRefuses) {
  const Budget budget = budget_of({Light().edge(4000)});
  EXPECT_EQ(review(budget, {Light().edge(4010)}).verdict, keep);
  EXPECT_EQ(review(budget, {Light().edge(3990)}, "scene", Consent{.accept = true}).verdict, keep);
  EXPECT_EQ(review(budget, {Light().edge(3990)}, "scene", Consent{.reset = true}).verdict, record);
  EXPECT_EQ(review(budget, {Light().edge(3000)}).budget.total().edge, 0.003);
  EXPECT_EQ(review(budget, {Light().edge(5000)}).verdict, refuse);
  EXPECT_THAT(review(budget, {Light().edge(5000)}).message, HasSubstr("error 0.400% -> 0.500%"));
  EXPECT_EQ(review(budget, {Light().edge(5000)}, "scene", Consent{.accept = true}).verdict, record);
}

TEST(Review, TighteningOneScoreLoosensNoOther) {
  const Review tightened = review(budget_of({Light().edge(4000).leak(0, 100)}), {Light().edge(4050)});
  EXPECT_EQ(tightened.verdict, record);
  EXPECT_EQ(tightened.budget.total().leak, 0);
  EXPECT_EQ(tightened.budget.total().edge, 0.004);
}

TEST(Review, AfterASceneEditErrorsMayMoveButNotGrow) {
  const Budget budget = budget_of({Light().edge(4000).acne(0, 40)});
  EXPECT_EQ(review(budget, {Light().edge(4000).acne(7, 40)}).verdict, refuse);
  EXPECT_EQ(review(budget, {Light().edge(4000).acne(7, 40)}, "edited").verdict, record);
  EXPECT_EQ(review(budget, {Light().edge(4000).acne(7, 40).acne(8, 12)}, "edited").verdict, refuse);
  EXPECT_EQ(review(budget, {Light().edge(4000), Light().edge(3000)}, "edited").verdict, record);
  EXPECT_EQ(review(budget, {Light().edge(4000), Light().edge(9000)}, "edited").verdict, refuse);
}

TEST(Record, RefusesDamageAndNewerFormats) {
  const auto refused = [](const char* words) { return testing::ThrowsMessage<InputError>(HasSubstr(words)); };
  EXPECT_THAT([] { parse_record(R"({"format": 2})", "g.json"); }, refused("g.json: format 2 is newer"));
  EXPECT_THAT([] { parse_record("<<<<<<< HEAD", "g.json"); }, refused("g.json is damaged"));
  const std::string short_of_a_light =
      record_json({.hash = "scene", .lights = 2, .budgets = {{"cube", budget_of({Light()})}}});
  EXPECT_THAT([&] { parse_record(short_of_a_light, "g.json"); }, refused("each light"));
}

}  // namespace
}  // namespace omnishadow
