#include "bench/compare.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "bench/json.hpp"
#include "result/json.hpp"
#include "tests/base/support.hpp"

namespace omnishadow::bench {
namespace {

/// Factors on the times of one made-up run.
struct Slowdown {
  double wall = 1;
  double cpu = 1;
};

struct Conditions {
  Slowdown technique;
  Slowdown geometry;
  Slowdown fill;
  double noise = 0.03;
  int rounds = 30;
  bool software = true;
  unsigned seed = 1;
};

BenchResult made_up(const Conditions& conditions = {}) {
  std::mt19937 random(conditions.seed);
  const auto samples = [&](double ms, Slowdown slowdown) {
    std::lognormal_distribution<double> noise(0, conditions.noise);
    Samples made;
    for (int round = 0; round < conditions.rounds; ++round) {
      made.time.push_back(ms * slowdown.wall * noise(random));
      made.cpu.push_back(ms * slowdown.cpu * noise(random));
    }
    return made;
  };
  BenchResult result{.run = {.command = "bench"}, .machine = {"Some CPU", 2, ""}};
  result.run.context = ContextInfo{"llvmpipe", "4.5", "Mesa", "gl", "egl", conditions.software};
  for (const std::string technique : {"cube", "atlas:shaders=my/shaders"}) {
    result.series.push_back({.name = "room/" + technique + "/frame",
                             .scene = "room",
                             .technique = technique,
                             .setting = "640x360, 1 light",
                             .clock = "wall",
                             .prepare_ms = 4,
                             .error = 0.004,
                             .counters = {6, 40, 9000, std::uint64_t{1} << 40, 1, 512},
                             .samples = samples(20, conditions.technique),
                             .calibration = {samples(3, conditions.geometry), samples(5, conditions.fill)}});
  }
  return result;
}

Change change_to(const Conditions& conditions, const CompareOptions& options = {}) {
  return compare_results(made_up({.software = conditions.software, .seed = 2}), made_up(conditions), options)
      .changes.at(0);
}

TEST(Compare, ASlowerMachineIsNoRegression) {
  EXPECT_EQ(change_to({}).verdict, "unchanged");
  EXPECT_EQ(change_to({{1.5, 1.5}, {1.5, 1.5}, {1.5, 1.5}}).verdict, "unchanged");
  // A busy core slows what runs on all of them the most, and could hide a regression.
  EXPECT_EQ(change_to({{1.4, 1}, {1, 1}, {1.9, 1}}).verdict, "inconclusive");
}

TEST(Compare, AShortPassIsNoRegressionWhenTheNeighbourLeaves) {
  const BenchResult busy = made_up({.geometry = {2, 1}, .fill = {2, 1}});
  EXPECT_EQ(compare_results(busy, made_up(), {}).changes.at(0).verdict, "inconclusive");
}

TEST(Compare, ASlowdownOfEveryTechniqueShows) {
  for (const Change& change : compare_results(made_up(), made_up({{1.25, 1.25}}), {}).changes) {
    EXPECT_EQ(change.verdict, "regressed");
    EXPECT_NEAR(change.time.value().middle, 1.25, 0.05);
  }
  EXPECT_TRUE(change_to({{1, 1}, {0.8, 0.8}, {0.8, 0.8}}).fails()) << "on a faster machine";
  EXPECT_TRUE(change_to({{1.25 * 1.4, 1.25}, {1, 1}, {1.9, 1}}).fails()) << "beside a busy neighbour";
  EXPECT_TRUE(change_to({{1.25, 1}}).fails()) << "from lost parallelism";
}

TEST(Compare, ABusyHostHidesNoSlowdown) {
  // It slows the set-up more than the fill, and a real pass by their mean.
  EXPECT_EQ(change_to({{1.5, 1.5}, {1.75, 1.75}, {1.29, 1.29}}).verdict, "unchanged");
  EXPECT_TRUE(change_to({{1.5 * 1.25, 1.5 * 1.25}, {1.75, 1.75}, {1.29, 1.29}}).fails());
}

TEST(Compare, MicrosecondsAreNoRegression) {
  EXPECT_EQ(compare_results(made_up({{0.002, 0.002}}), made_up({{0.004, 0.004}}), {}).changes.at(0).verdict,
            "inconclusive");
}

TEST(Compare, CpuTimeIsNotJudgedOnAGpu) {
  EXPECT_EQ(change_to({.technique = {1, 2}, .software = false}).verdict, "unchanged");
  EXPECT_EQ(change_to({.technique = {1.25, 1}, .software = false}).verdict, "regressed");
}

TEST(Compare, TheThresholdDecides) {
  EXPECT_FALSE(change_to({{1.25, 1.25}}, {.threshold = 0.4}).fails());
  EXPECT_TRUE(change_to({.technique = {1.095, 1.095}, .noise = 0.005}, {.threshold = 0.03}).fails());
  EXPECT_EQ(change_to({{0.7, 0.7}}).verdict, "improved");
  EXPECT_EQ(change_to({.noise = 0.3, .rounds = 4}).verdict, "inconclusive");
}

TEST(Compare, EachCounterIsExact) {
  const BenchResult old = made_up();
  for (const auto& [name, field] : counter_fields) {
    BenchResult fresh = old;
    ++(fresh.series[1].counters.*field);
    const Changes found = compare_results(old, fresh, {.counters_only = true});
    EXPECT_FALSE(found.changes.at(0).fails());
    EXPECT_TRUE(found.changes.at(1).reasons.at(0).starts_with(name));
    EXPECT_FALSE(compare_results(fresh, old, {}).changes.at(1).fails());
  }
}

TEST(Compare, TheFloorMayChangeItsWork) {
  BenchResult old = made_up();
  old.series[1].technique = "none";
  BenchResult fresh = old;
  ++fresh.series[1].counters.passes;
  EXPECT_FALSE(compare_results(old, fresh, {.counters_only = true}).changes.at(1).fails());
}

TEST(Compare, AMissingCaseFailsAndANewOneDoesNot) {
  BenchResult fewer = made_up();
  fewer.series.erase(fewer.series.begin());
  fewer.run.results = {{.scene = "room", .technique = "cube", .messages = {"it drew nothing"}}};
  const Change missing = compare_results(made_up(), fewer, {}).changes.at(0);
  EXPECT_EQ(missing.verdict, "missing");
  EXPECT_TRUE(missing.reasons.at(0).ends_with("it drew nothing"));
  const Change added = compare_results(fewer, made_up(), {}).changes.at(1);
  EXPECT_EQ(added.verdict, "new");
  EXPECT_FALSE(added.fails());
  EXPECT_THROW(compare_results({}, made_up(), {}), InputError);
}

TEST(Compare, RefusesTimesThatAreNotAlike) {
  const auto refused = [](const std::function<void(BenchResult&)>& edit, const CompareOptions& options = {}) {
    BenchResult fresh = made_up({{2, 2}});
    fresh.series.resize(1);
    edit(fresh);
    BenchResult old = made_up();
    old.series.resize(1);
    const Changes found = compare_results(old, fresh, options);
    EXPECT_TRUE(std::ranges::none_of(found.changes, &Change::fails));
    return found.refusals.size();
  };
  const auto softpipe = [](BenchResult& result) { result.run.context.value().renderer = "softpipe"; };
  EXPECT_EQ(refused(softpipe), 1U);
  EXPECT_EQ(refused(softpipe, {.counters_only = true}), 0U);
  EXPECT_EQ(refused([](BenchResult& result) { result.run.context.value().version = "4.6"; }), 1U);
  EXPECT_EQ(refused([](BenchResult& result) { result.series[0].clock = "query"; }), 1U);
  EXPECT_EQ(refused([](BenchResult& result) { result.series[0].setting = "64x36, 1 light"; }), 1U);
}

TEST(BenchJson, ComesBackAsItWasWritten) {
  BenchResult written = made_up();
  written.series[0].name = "a \"quoted\"\\\x01 r\u00F6\u00F6m/cube/frame";
  written.series[0].samples.batch = 7;
  written.run.comparisons = {{"room", "frame", "cube", "atlas", 0.86, 0.85, 0.88, "faster"}};
  const std::string json = bench_json(written);
  const BenchResult read = parse_bench(json);
  ASSERT_EQ(read.series.size(), 2U);
  for (std::size_t i = 0; i < 2; ++i) {
    const Series &before = written.series[i], &after = read.series[i];
    EXPECT_EQ(after.name, before.name);
    EXPECT_EQ(after.setting, before.setting);
    EXPECT_EQ(after.counters, before.counters);
    EXPECT_EQ(after.error, before.error);
    EXPECT_EQ(after.samples.batch, before.samples.batch);
    EXPECT_NEAR(after.samples.time.at(29), before.samples.time[29], 1e-9);
    EXPECT_NEAR(after.calibration[1].cpu.at(29), before.calibration[1].cpu[29], 1e-9);
  }
  EXPECT_EQ(read.machine.cpu, "Some CPU");
  EXPECT_EQ(parse_result(json).comparisons.at(0).verdict, "faster") << "`report` reads it too";
}

TEST(BenchJson, RefusesOtherFilesByName) {
  const auto refusal = [](const std::string& json) -> std::string {
    try {
      parse_bench(json, "old.json");
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  };
  const std::string whole = bench_json(made_up());
  for (const std::string& json : {std::string(), std::string("[]"), std::string(R"({"benchmarks": []})"),
                                  result_json({}), whole.substr(0, whole.size() / 2)}) {
    EXPECT_TRUE(refusal(json).starts_with("old.json: not a result of bench")) << refusal(json);
  }
  EXPECT_TRUE(mentions(refusal(R"({"format": 2})"), "newer"));
  EXPECT_EQ(refusal("\xEF\xBB\xBF" + whole), "");
}

}  // namespace
}  // namespace omnishadow::bench
