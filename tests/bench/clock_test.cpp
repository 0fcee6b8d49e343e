#include "bench/clock.hpp"

#include <gtest/gtest.h>

namespace omnishadow::bench {
namespace {

/// A GPU whose time passes only as its works say. Each wait for it takes 0.1 ms.
class PretendGpu : public testing::Test {
 protected:
  /// The timer query sees `seen` of it.
  Work work(double seconds, double seen = 1) {
    return [=, this] {
      now_ += seconds;
      counted_ += seconds * seen;
    };
  }

  double elapsed(const double& clock, const Work& work) {
    const double start = clock;
    work();
    now_ += 1e-4;
    return clock - start;
  }

  double now_ = 0;
  double counted_ = 0;
  Clocks clocks_{[this](const Work& work) { return elapsed(now_, work); },
                 [this](const Work& work) { return elapsed(counted_, work); }};
};

TEST_F(PretendGpu, HonestQueriesAreUsedAndSmallPassesBatched) {
  const Clocked clocked = choose_clock(clocks_, {work(0.02), work(0.00005), work(0)});
  EXPECT_EQ(clocked.clock, "query");
  EXPECT_EQ(clocked.refusal, "");
  const Lap large = clocked.workloads[0].run();
  EXPECT_EQ(large.runs, 1);
  EXPECT_NEAR(large.seconds, 0.02, 1e-12);
  const Lap small = clocked.workloads[1].run();
  EXPECT_EQ(small.runs, 128);
  EXPECT_NEAR(small.seconds, 0.00005, 1e-12);
}

TEST_F(PretendGpu, OneLyingPassSendsAllToTheWallClock) {
  // As on llvmpipe, which is right about six framebuffers and a thousand times short on an atlas.
  const Clocked clocked = choose_clock(clocks_, {work(0.011), work(0.022, 0.001)});
  EXPECT_EQ(clocked.clock, "wall");
  EXPECT_EQ(clocked.refusal, "a timer query read 0.0991% of the wall time");
  EXPECT_NEAR(clocked.workloads[0].run().seconds, 0.0111, 1e-12);
  EXPECT_NEAR(clocked.workloads[1].run().seconds, 0.0221, 1e-12);
}

TEST_F(PretendGpu, AQueryThatReadsTooMuchIsRefused) {
  EXPECT_EQ(choose_clock(clocks_, {work(0.01, 1.5)}).clock, "wall");
  EXPECT_EQ(choose_clock(clocks_, {work(1e-7, 1000)}).clock, "wall");
}

TEST_F(PretendGpu, WithoutQueriesNothingIsRunOrRefused) {
  const Clocked clocked = choose_clock({.wall = clocks_.wall}, {work(0.01)});
  EXPECT_EQ(clocked.clock, "wall");
  EXPECT_EQ(clocked.refusal, "");
  EXPECT_EQ(now_, 0);
}

TEST_F(PretendGpu, AnInterruptionDoesNotMoveAShortPassOnTheWallClock) {
  int runs = 0;
  const Workload workload =
      choose_clock({.wall = clocks_.wall}, {[&] { work(++runs == 3 ? 0.1 : 0.0009)(); }}).workloads.front();
  EXPECT_EQ(workload.run().runs, 1);
  const Lap lap = workload.run();
  EXPECT_EQ(lap.runs, 9);
  EXPECT_NEAR(lap.seconds, 0.001, 1e-12);
}

}  // namespace
}  // namespace omnishadow::bench
