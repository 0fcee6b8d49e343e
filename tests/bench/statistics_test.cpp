#include "bench/statistics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace omnishadow::bench {
namespace {

std::vector<double> one_to(int count) {
  std::vector<double> values(count);
  std::iota(values.rbegin(), values.rend(), 1);
  return values;
}

TEST(Statistics, IntervalEndsAreTheRanksOfTheSignTestsTable) {
  // The critical values of the two-sided sign test at 1% are one under these ranks.
  for (const auto& [count, rank] : {std::pair{8, 1}, {12, 2}, {20, 4}, {50, 16}, {100, 37}}) {
    const Interval interval = median_interval(one_to(count), 0.01, 0);
    EXPECT_EQ(interval.middle, (count + 1) / 2.0);
    EXPECT_EQ(interval.low, rank) << count;
    EXPECT_EQ(interval.high, count + 1 - rank) << count;
  }
}

TEST(Statistics, ManyValuesGiveTheNormalApproximation) {
  EXPECT_NEAR(median_interval(one_to(10000), 0.01, 0).low, 5000 - 2.576 * 50, 1.5);
}

TEST(Statistics, FewValuesGiveStudentsInterval) {
  const Interval interval = median_interval(one_to(5), 0.01, 0);
  EXPECT_NEAR(interval.high, 3 + 4.604 * std::sqrt(2.5 / 5), 1e-9);
  EXPECT_NEAR(interval.low, 3 - 4.604 * std::sqrt(2.5 / 5), 1e-9);
}

TEST(Statistics, OnePairGivesNoVerdict) {
  const Interval ratio = ratio_interval(std::vector{30.0}, std::vector{10.0}, 0.01);
  EXPECT_NEAR(ratio.middle, 3, 1e-12);
  EXPECT_EQ(verdict_of(ratio), "inconclusive");
}

TEST(Statistics, IntervalsCoverTheMedianOfSkewedNoise) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> noise(0, 0.5);  // Its median is 1.
  for (const int count : {2, 4, 7, 8, 15, 60}) {
    int misses = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      std::vector<double> values(count);
      std::ranges::generate(values, [&] { return noise(random); });
      const Interval interval = positive_interval(values, 0.01);
      misses += interval.low > 1 || interval.high < 1 ? 1 : 0;
    }
    // At 1% there are 20, give or take 4.5. Two values often reach the hundredfold bound, which covers too.
    EXPECT_LE(misses, 35) << count;
  }
}

TEST(Statistics, PairingCancelsDrift) {
  const std::vector<double> under = one_to(20);
  std::vector<double> over = under;
  std::vector<double> more = under;
  for (double& time : over) time *= 1.05;
  for (double& time : more) time += 2;
  const Interval ratio = ratio_interval(over, under, 0.01);
  EXPECT_NEAR(ratio.low, 1.05, 1e-12);
  EXPECT_NEAR(ratio.high, 1.05, 1e-12);
  const Interval difference = difference_interval(more, under, 0.01);
  EXPECT_EQ(difference.low, 2);
  EXPECT_EQ(difference.high, 2);
}

TEST(Statistics, VerdictsFollowTheInterval) {
  EXPECT_EQ(verdict_of({0.98, 0.975, 0.989}), "faster");
  EXPECT_EQ(verdict_of({1.02, 1.011, 1.025}), "slower");
  EXPECT_EQ(verdict_of({1.02, 1.009, 1.029}), "same");
  EXPECT_EQ(verdict_of({1, 0.971, 1.029}), "same");
  EXPECT_EQ(verdict_of({1.02, 1.009, 1.031}), "inconclusive");
  EXPECT_EQ(verdict_of({0.98, 0.969, 0.991}), "inconclusive");
}

TEST(Statistics, TheLooksOfOneMeasurementSpendOnePercent) {
  double spent = 0;
  for (std::size_t rounds = 1; rounds < 1000; ++rounds) {
    ASSERT_NEAR(spent + final_risk(rounds), 0.01, 1e-12) << rounds;
    spent += early_risk(rounds).value_or(0);
  }
  EXPECT_GT(spent, 0);
  EXPECT_LT(spent, 0.006);
}

}  // namespace
}  // namespace omnishadow::bench
