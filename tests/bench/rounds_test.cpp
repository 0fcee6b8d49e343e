#include "bench/rounds.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

namespace omnishadow::bench {
namespace {

/// A machine whose time passes only as its workloads say.
class PretendMachine : public testing::Test {
 protected:
  /// `noise` is the standard deviation of the log of each sample. One in ten is also interrupted.
  Workload taking(double seconds, double noise = 0) {
    // Its own generator, as the order of the rounds is not seeded.
    return {[=, this, random = std::mt19937(++seed_), normal = std::normal_distribution<double>()]() mutable {
      const bool interrupted = noise > 0 && random() % 10 == 0;
      const double taken = seconds * std::exp(noise * normal(random)) * (interrupted ? 2 : 1);
      now_ += taken;
      return Lap{taken};
    }};
  }

  std::vector<HeatResult> run(const std::vector<Heat>& heats, Budget budget) {
    budget.now = [this] { return now_; };
    return run_heats(heats, budget);
  }

  double now_ = 0;
  unsigned seed_ = 0;
};

TEST(RunningOrder, BalancesPlacesAndNeighbours) {
  for (std::size_t count = 1; count <= 9; ++count) {
    RunningOrder order(count, 3);
    for (int block = 0; block < 3; ++block) {
      std::set<std::pair<std::size_t, std::size_t>> places;
      std::set<std::pair<std::size_t, std::size_t>> neighbours;
      for (std::size_t round = 0; round < count; ++round) {
        const std::vector<std::size_t> next = order.next();
        ASSERT_EQ(std::set(next.begin(), next.end()).size(), count);
        for (std::size_t place = 0; place < count; ++place) {
          places.emplace(next[place], place);
          if (place > 0) neighbours.emplace(next[place - 1], next[place]);
        }
      }
      EXPECT_EQ(places.size(), count * count);
      EXPECT_EQ(neighbours.size(), count * (count - 1) / (count % 2 == 0 ? 1 : 2));
    }
  }
}

TEST_F(PretendMachine, StopsAtTheFirstLookWhenTheAnswerIsPlain) {
  const HeatResult result = run({{{taking(0.010), taking(0.015)}, {{1, 0}}}}, {.seconds = 100}).front();
  EXPECT_EQ(result.rounds(), 16U);
  EXPECT_EQ(result.risk, early_risk(16));
  EXPECT_NEAR(result.samples[0].time[3], 10, 1e-9);
  EXPECT_NEAR(result.ratio(1, 0).middle, 1.5, 1e-9);
}

TEST_F(PretendMachine, KeepsToTheTimeAndSharesItByCost) {
  const auto results = run({{{taking(0.01, 0.2), taking(0.01, 0.2)}, {{1, 0}}},
                            {{taking(0.05, 0.2), taking(0.05, 0.2)}, {{1, 0}}}},
                           {.seconds = 6});
  EXPECT_NEAR(now_, 5.95, 0.15);
  EXPECT_NEAR(static_cast<double>(results[0].rounds()), 43, 20);
  EXPECT_NEAR(static_cast<double>(results[1].rounds()), 43, 10);
}

TEST_F(PretendMachine, RunsOneRoundOfWhatDoesNotFit) {
  EXPECT_EQ(run({{{taking(3), taking(3)}, {{1, 0}}}}, {.seconds = 1}).front().rounds(), 1U);
  EXPECT_EQ(now_, 6);
}

TEST_F(PretendMachine, StretchesOnlyAsFarAsAllowed) {
  const Heat heat{{taking(0.25), taking(0.25)}, {{1, 0}}};
  EXPECT_EQ(run({heat}, {.seconds = 1, .most_seconds = 2}).front().rounds(), 4U);
  EXPECT_EQ(run({heat}, {.seconds = 1, .most_seconds = 100}).front().rounds(), 13U);
}

TEST_F(PretendMachine, DropsTheFirstRoundAsAWarmUp) {
  Workload cold{[runs = 0]() mutable { return Lap{runs++ == 0 ? 1 : 0.001}; }};
  const HeatResult result = run({{{cold}, {}}}, {.most_rounds = 5}).front();
  EXPECT_EQ(result.samples[0].time, std::vector(5, 1.0));
}

TEST_F(PretendMachine, EarlyStopsKeepTheIntervalHonestAndFindTenPercent) {
  int misses = 0;
  int called = 0;
  int early = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const double noise = trial % 2 == 0 ? 0.02 : 0.08;
    const HeatResult result =
        run({{{taking(0.010, noise), taking(0.011, noise)}, {{1, 0}}}}, {.seconds = 100, .most_rounds = 100})
            .front();
    const Interval ratio = result.ratio(1, 0);
    misses += ratio.low > 1.1 || ratio.high < 1.1 ? 1 : 0;
    called += verdict_of(ratio) == "slower" ? 1 : 0;
    early += result.rounds() < 100 ? 1 : 0;
  }
  EXPECT_LE(misses, 6);  // At most 2 are expected.
  EXPECT_GE(called, 190);
  EXPECT_GE(early, 50);
}

TEST_F(PretendMachine, ThrowsWhatAWorkloadThrows) {
  const Workload broken{[]() -> Lap { throw std::domain_error("broken"); }};
  EXPECT_THROW(run({{{taking(1), broken}, {}}}, {}), std::domain_error);
  EXPECT_EQ(run({{{taking(1)}, {}}}, {.seconds = 3}).front().rounds(), 3U);
}

TEST_F(PretendMachine, ReadiesAWorkloadBeforeEachSample) {
  bool ready = false;
  const Workload workload{[&] { return Lap{std::exchange(ready, false) ? 0.001 : 1}; },
                          [&] { ready = true; }};
  EXPECT_EQ(run({{{workload}, {}}}, {.most_rounds = 3}).front().samples[0].time, std::vector(3, 1.0));
}

}  // namespace
}  // namespace omnishadow::bench
