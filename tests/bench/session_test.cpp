// The engine on a real context. Nothing here depends on how long anything takes.

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/error.hpp"
#include "base/files.hpp"
#include "bench/json.hpp"
#include "bench/probe.hpp"
#include "bench/quick.hpp"
#include "bench/readiness.hpp"
#include "bench/sweep.hpp"
#include "bench/tables.hpp"
#include "render/stage.hpp"
#include "tests/base/support.hpp"

namespace omnishadow::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* box_on_a_floor = R"(
name = "box"
shadow_size = 128
camera = { position = [0, 5, 4], target = [0, 0, 0], size = [96, 64] }
light = [{ position = [-2, 2.5, -1] }]
object = [{ shape = "plane", scale = 20 }, { shape = "box", position = [0, 1, 0] }]
)";

class RealContext : public testing::Test {
 protected:
  ~RealContext() override { fs::remove_all(folder_); }

  BenchResult timed(std::vector<std::string> techniques, std::optional<Sweep> sweep = {}) {
    return bench_scene(device_, scene_,
                       {.techniques = std::move(techniques),
                        .sweep = std::move(sweep),
                        .timing = {.budget = {.seconds = 1000, .most_rounds = 2}}});
  }

  /// `cube-passes`, from a copy of shaders/ in which `file` has `replacement` for its `void main()`.
  std::string with_main(const std::string& file, const std::string& replacement) {
    const fs::path copy = folder_ / std::to_string(copies_++);
    fs::create_directories(copy);
    fs::copy(fs::path(OMNISHADOW_SOURCE_DIR) / "shaders", copy, fs::copy_options::recursive);
    std::string text = read_file(copy / file);
    constexpr std::string_view main = "void main()";
    write_file(copy / file, text.replace(text.find(main), main.size(), replacement));
    return "cube-passes:shaders=" + copy.string();
  }

  fs::path folder_ = fs::temp_directory_path() / ("omnishadow-bench-" + std::to_string(getpid()));
  int copies_ = 0;
  Device device_{{}};
  Scene scene_ = parse_scene(box_on_a_floor, "box.toml");
};

TEST_F(RealContext, TimesEachPhaseWithItsCountersErrorAndFloor) {
  const BenchResult found = timed({"cube-passes:cull=none", "atlas:cull=none"});
  std::vector<std::string> names;
  for (const Series& series : found.series) {
    names.push_back(series.name);
    EXPECT_EQ(series.samples.time.size(), 2U);
    EXPECT_EQ(series.calibration[1].time.size(), 2U);
  }
  EXPECT_EQ(names,
            (std::vector<std::string>{
                "box/cube-passes:cull=none/shadow_pass", "box/atlas:cull=none/shadow_pass",
                "box/cube-passes:cull=none/sampling", "box/atlas:cull=none/sampling", "box/none/sampling",
                "box/cube-passes:cull=none/frame", "box/atlas:cull=none/frame", "box/none/frame"}));

  const CaseResult& cube = found.run.results.at(0);
  EXPECT_EQ(cube.status, Status::unbudgeted);
  EXPECT_LT(cube.scores.value().error, 0.01);
  ASSERT_EQ(cube.times.size(), 4U);
  EXPECT_EQ(cube.times[0].counters.triangles, 6 * scene_.triangles.size());
  EXPECT_EQ(cube.times[0].counters.storage_bytes, 6U * 128 * 128 * 4);

  // The median of two differences is the difference of the means.
  const auto mean = [&](std::size_t index) { return median(found.series[index].samples.time); };
  EXPECT_EQ(cube.times[3].phase, "shadow_cost");
  EXPECT_NEAR(cube.times[3].median, mean(5) - mean(7), 1e-9);

  ASSERT_EQ(found.run.comparisons.size(), 3U);
  const Comparison& comparison = found.run.comparisons[0];
  EXPECT_EQ(comparison.baseline, "cube-passes:cull=none");
  EXPECT_EQ(comparison.differs, (std::vector<std::string>{"storage=atlas", "depth=rgba8", "filter=hard"}));
  const std::vector<double>&over = found.series[1].samples.time, &under = found.series[0].samples.time;
  EXPECT_NEAR(comparison.ratio, std::sqrt(over[0] / under[0] * over[1] / under[1]), 1e-9);
  EXPECT_EQ(bench_text(found, false).contains(software_caveat), device_.context().info().software);
}

TEST_F(RealContext, ATechniqueThatDrawsNothingIsInNoComparison) {
  const std::vector<std::pair<std::string, std::string>> cheats{
      {with_main("caster/caster.vert", "void main() { gl_Position = vec4(2, 2, 2, 1); }\nvoid unused()"),
       "its masks do not follow"},
      {with_main("mask.frag", "void main() { discard; }\nvoid unused()"), "its masks do not follow"},
      {with_main("lighting.frag", "#define shadow_term(surface) 1.0\nvoid main()"),
       "its frame shows no shadows"},
      {with_main("lighting.frag", "void main() { discard; }\nvoid unused()"), "its frame shows no shadows"},
      {with_main("mask.frag", "void main(nonsense)"), "mask.frag"}};
  std::vector<std::string> techniques{"cube-passes", with_main("mask.frag", "void main()"), "none"};
  for (const auto& cheat : cheats) techniques.push_back(cheat.first);
  const BenchResult found = timed(techniques);

  for (std::size_t i = 0; i < techniques.size(); ++i) {
    const CaseResult& result = found.run.results.at(i);
    const bool honest = i < 3;
    EXPECT_EQ(result.status, honest ? Status::unbudgeted : Status::fail) << i;
    EXPECT_EQ(std::ranges::count(found.run.comparisons, techniques[i], &Comparison::technique),
              honest && i > 0 ? 3 : 0);
    EXPECT_EQ(std::ranges::count(found.series, techniques[i], &Series::technique), honest ? 3 : 0);
    if (honest) continue;
    EXPECT_TRUE(mentions(result.messages.at(0), cheats[i - 3].second));
  }
  EXPECT_EQ(found.run.results[3].scores.value().error, found.run.results[2].scores.value().error)
      << "as none's";
}

TEST_F(RealContext, AnotherTechniquesGbufferIsReplacedOffTheClock) {
  Stage stage(device_, scene_);
  Renderer plain(stage, parse_spec("cube-passes:size=16"));
  Renderer edited(stage, parse_spec(with_main("camera/gbuffer.frag", "// Edited.\nvoid main()"), 16));
  plain.shadow_pass();
  const auto ready = gbuffer_readier(stage, plain);
  const auto* own = stage.state().gbuffer_author;
  edited.shadow_pass();
  ASSERT_NE(stage.state().gbuffer_author, own);
  ready();
  EXPECT_EQ(stage.state().gbuffer_author, own);
}

TEST_F(RealContext, SweepsChangeTheTechniqueOrTheScene) {
  const RunResult sizes = timed({"cube-passes"}, parse_sweep("size=32,256")).run;
  ASSERT_EQ(sizes.sweeps.size(), 2U);
  EXPECT_EQ(sizes.sweeps[1].technique, "cube-passes");
  EXPECT_EQ(sizes.sweeps[1].value, "256");
  EXPECT_LT(sizes.sweeps[1].error, sizes.sweeps[0].error);

  const auto bytes = [](const SweepPoint& point, int phase) {
    return point.times.at(phase).counters.attachment_bytes;
  };
  const BenchResult lights = timed({"cube-passes:cull=none"}, parse_sweep("lights=1,3"));
  EXPECT_EQ(bytes(lights.run.sweeps.at(1), 0), 3 * bytes(lights.run.sweeps.at(0), 0));
  EXPECT_EQ(lights.series.back().name, "box/none/frame/lights:3");
  const RunResult images = timed({"cube-passes"}, parse_sweep("image=32x32,64x32")).run;
  EXPECT_EQ(bytes(images.sweeps.at(1), 1), 2 * bytes(images.sweeps.at(0), 1));
  EXPECT_THROW(timed({"cube:size=4096"}, parse_sweep("lights=1,256")), InputError);
}

TEST_F(RealContext, RunGetsTimesForEachSpecInOrder) {
  const RunResult run =
      time_techniques(device_, scene_, {parse_spec("atlas", 64), parse_spec("cube-passes", 64)}, 0.01);
  ASSERT_EQ(run.results.size(), 2U);
  EXPECT_EQ(run.results[1].technique, "cube-passes");
  EXPECT_EQ(run.results[1].times.size(), 4U);
  EXPECT_EQ(run.comparisons.size(), 3U);
}

TEST_F(RealContext, TunesProbeScoresAsBenchDoes) {
  const Probe probe = probe_of(device_, scene_, [](std::string_view) {});
  const Spec spec = parse_spec("cube-passes", scene_.shadow_size);
  EXPECT_EQ(probe.error(spec), timed({"cube-passes"}).run.results.at(0).scores.value().error);
  const TuneTimes times = probe.times({spec, parse_spec("atlas", 64)}, 0.01);
  ASSERT_EQ(times.ratios.size(), 2U);
  EXPECT_EQ(times.ratios[0].middle, 1);
}

TEST_F(RealContext, GoogleBenchmarksCompareReadsTheJson) {
  if (!fs::exists("/usr/share/benchmark/compare.py")) GTEST_SKIP() << "needs Debian's libbenchmark-tools";
  write_file(folder_ / "bench.json", bench_json(timed({"cube-passes"})));
  const std::string command = "cd '" + folder_.string() +
                              "' && /usr/bin/python3 /usr/share/benchmark/compare.py --no-color benchmarks "
                              "bench.json bench.json > said";
  ASSERT_EQ(std::system(command.c_str()), 0);
  EXPECT_TRUE(mentions(read_file(folder_ / "said"), "box/cube-passes/frame_median"));
}

}  // namespace
}  // namespace omnishadow::bench
