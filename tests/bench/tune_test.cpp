#include "bench/tune.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "base/error.hpp"

namespace omnishadow::bench {
namespace {

/// A world in which the best is known: an atlas of 16-bit depth, with `normal=0.5`. Error falls with size.
class PretendScene : public testing::Test {
 protected:
  static double error_of(const Spec& spec) {
    return 0.004 * 1024 / spec.size * (1 + std::abs(spec.normal.value_or(0.8F) - 0.5));
  }

  static double ms_of(const Spec& spec) {
    const double design = (spec.storage == Storage::atlas ? 0.6 : 1) * (is_native(spec.depth) ? 1 : 2);
    return design * (spec.depth == Depth::d16 ? 0.8 : 1) * (10 + 10 * std::pow(spec.size / 1024.0, 2));
  }

  Tuning tuned(TuneRequest request) {
    if (request.starts.empty()) request.starts = {"atlas", "cube", "cube-passes", "atlas-depth"};
    const auto error = [this](const Spec& spec) -> std::optional<double> {
      now_ += error_seconds_;
      if (spec.submit != Submit::passes && !geometry_shaders_) return std::nullopt;
      return error_of(spec);
    };
    const auto times = [this](const std::vector<Spec>& specs, double seconds) {
      now_ += std::max(seconds, 0.0);
      TuneTimes found{.first_ms = ms_of(specs.front())};
      for (const Spec& spec : specs) {
        const double ratio = ms_of(spec) / found.first_ms;
        found.ratios.push_back({ratio, ratio * 0.98, ratio * 1.02});
      }
      return found;
    };
    return tune(request, {error, times, [this] { return now_; }});
  }

  double now_ = 0;
  double error_seconds_ = 0.1;
  bool geometry_shaders_ = true;
};

TEST_F(PretendScene, FindsTheBestDesignFormatAndBias) {
  const Tuning tuning = tuned({});
  EXPECT_TRUE(tuning.met);
  EXPECT_EQ(tuning.reference.spec.text, "cube");
  EXPECT_EQ(tuning.best.spec.text, "atlas-depth:depth=d16,normal=0.5");
  EXPECT_LT(tuning.best.error, tuning.reference.error);
  ASSERT_GE(tuning.frontier.size(), 8U);
  for (std::size_t i = 1; i < tuning.frontier.size(); ++i) {
    EXPECT_GT(tuning.ms(tuning.frontier[i]), tuning.ms(tuning.frontier[i - 1]));
    EXPECT_LT(tuning.frontier[i].error, tuning.frontier[i - 1].error);
  }
}

TEST_F(PretendScene, AnErrorLimitGetsNearlyTheSmallestMapThatMeetsIt) {
  const Tuning tuning = tuned({.max_error = 0.0033});  // From a size of 1242.
  EXPECT_TRUE(tuning.met);
  EXPECT_LE(tuning.best.error, 0.0033);
  EXPECT_LE(tuning.best.spec.size, 1242 * 1.1);
}

TEST_F(PretendScene, ATimeLimitGetsNearlyTheLargestMapThatMeetsIt) {
  const Tuning tuning = tuned({.max_ms = 13});  // Up to a size of 1338.
  EXPECT_TRUE(tuning.met);
  EXPECT_LE(ms_of(tuning.best.spec), 13);
  EXPECT_GE(tuning.best.spec.size, 1338 / 1.1);
}

TEST_F(PretendScene, SaysWhenALimitIsOutOfReach) {
  const Tuning exact = tuned({.max_error = 1e-5});
  EXPECT_FALSE(exact.met);
  EXPECT_EQ(exact.best.error, exact.frontier.back().error);
  const Tuning quick = tuned({.max_ms = 1});
  EXPECT_FALSE(quick.met);
  EXPECT_EQ(quick.best.spec.text, quick.frontier.front().spec.text);
}

TEST_F(PretendScene, KeepsTheUsersFilterAndKeys) {
  for (const TunePoint& point : tuned({}).frontier) EXPECT_EQ(point.spec.filter, "bilinear");
  EXPECT_EQ(tuned({.filter = "pcf3"}).best.spec.filter, "pcf3");
  const Tuning tuning = tuned({.starts = {"cube-passes: depth = d24 ,filter=disc5"}});
  EXPECT_EQ(tuning.reference.spec.text, "cube:filter=disc5");
  for (const TunePoint& point : tuning.frontier) {
    EXPECT_EQ(point.spec.preset, "cube-passes");
    EXPECT_EQ(point.spec.depth, Depth::d24);
    EXPECT_EQ(point.spec.filter, "disc5");
  }
}

TEST_F(PretendScene, KeepsToItsTimeOnASlowScene) {
  error_seconds_ = 1.5;
  EXPECT_TRUE(tuned({}).met);
  EXPECT_LE(now_, 60);
}

TEST_F(PretendScene, MakesDoWithoutGeometryShaders) {
  geometry_shaders_ = false;
  EXPECT_EQ(tuned({}).reference.spec.text, "cube-passes");
  EXPECT_THROW(tuned({.starts = {"cube"}}), Unsupported);
  EXPECT_THROW(tuned({.starts = {"none"}}), InputError);
}

}  // namespace
}  // namespace omnishadow::bench
