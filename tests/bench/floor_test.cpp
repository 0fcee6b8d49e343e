#include "bench/floor.hpp"

#include <gtest/gtest.h>

namespace omnishadow::bench {
namespace {

TEST(Floor, TheQuickerIsFoundThroughDriftAndStalls) {
  for (const double cost : {0.97, 1.03}) {
    double spent = 0;
    int calls = 0;
    const Clocks clocks{.wall = [&](const Work& work) {
      work();
      ++calls;
      return spent * (1 + 0.01 * calls) + (calls % 7 == 0 ? 5 : 0);
    }};
    const Work first = [&] { spent = 1; };
    const Work second = [&] { spent = cost; };
    EXPECT_EQ(is_quicker(second, first, clocks, 1000), cost < 1);
    calls = 0;
    is_quicker(second, first, clocks, 0.1);
    EXPECT_EQ(calls, 4);  // With no time to spare: a warm-up and one pair.
  }
}

}  // namespace
}  // namespace omnishadow::bench
