#include <fmt/format.h>

#include <set>

#include "base/files.hpp"
#include "image/png.hpp"
#include "tests/cli/program.hpp"

namespace omnishadow {
namespace {

constexpr const char* without_gl = "__EGL_VENDOR_LIBRARY_FILENAMES=/none $omnishadow ";

TEST_F(Program, BadUsageExits2AndNamesTheCause) {
  const std::map<std::string, std::string> refusals{
      {"", "validate"},
      {"valdate", "did you mean \"validate\""},
      {"export sceen x", "did you mean \"scene\""},
      {"run --jsno", "--json"},
      {"run rom.toml", "rom.toml"},
      {"run room.toml -t cub", "did you mean \"cube\""},
      {"run room.toml --api gles3", "gles3.0"},
      {"run room.toml --size 0x10", "--size"},
      {"run room.toml --size 100000x100000", "8192"},
      {"run room.toml --shaders nowhere", "nowhere is not a folder"},
      {"run room.toml --jobs 0", "--jobs"},
      {"validate room.toml --size 8x8", "--size"},
      {"validate room.toml -t none", "no budget"},
      {"validate room.toml --shard 0/2", "--shard"},
      {"validate room.toml -t cube --shard 2/2", "nothing to do"},
      {"render room.toml", "one technique"},
      {"score room.toml", "at least 2"},
      {"report room.toml", "room.toml"},
  };
  for (const auto& [arguments, words] : refusals) {
    const Ended ended = run(arguments);
    EXPECT_TRUE(exits(ended, 2, words)) << arguments;
    EXPECT_EQ(ended.out, "") << arguments;
  }
}

TEST_F(Program, ExplainsItself) {
  for (const std::string command : {"run", "validate", "golden", "bench", "compare", "render", "score",
                                    "tune", "export scene", "export shaders", "report", "info", "list"}) {
    EXPECT_TRUE(exits(run(command + " --help"), 0, "Examples:\n  omnishadow " + command));
  }
  EXPECT_THAT(run("--version").out, testing::MatchesRegex("omnishadow [0-9.]+\n"));
  EXPECT_TRUE(exits(run("list"), 0, "cube-passes"));
  EXPECT_TRUE(exits(run("info --api gles3.0 --json"), 0, R"("geometry_shader": false)"));
}

TEST_F(Program, RunScoresTimesAndReports) {
  const Ended ended = run("run -t atlas -t cube room.toml --time 0.2 --json");
  ASSERT_TRUE(exits(ended, 0));
  const RunResult result = ended.json();
  EXPECT_EQ(result.context.value().api, "gl");
  ASSERT_EQ(result.results.size(), 2U);
  for (const CaseResult& technique : result.results) {
    EXPECT_EQ(technique.triangles, 2 + 12 + 1U);
    EXPECT_EQ(technique.status, Status::unbudgeted);
    EXPECT_LT(technique.scores.value().error, 0.01);
    EXPECT_EQ(technique.times.at(0).phase, "shadow_pass");
  }
  for (const char* file : {"results.json", "junit.xml", "summary.md", "report.html"})
    EXPECT_TRUE(exists(folder / "out" / file));
  EXPECT_FALSE(exists(folder / "golden"));
}

TEST_F(Program, WhatTheContextLacksDependsOnWhoAsked) {
  const std::string plain_es = "run room.toml --api gles3.0 --time 0 --size 32x32";
  const Ended listed = run(plain_es + " --json");
  EXPECT_EQ(listed.status, 0);
  const CaseResult cube = listed.json().results.at(1);
  EXPECT_EQ(cube.status, Status::unsupported);
  EXPECT_THAT(cube.messages.at(0), testing::HasSubstr("geometry"));
  EXPECT_TRUE(exits(run(plain_es + " -t cube"), 3, "cannot run cube"));
  EXPECT_TRUE(exits(run(plain_es + " -t cube --require-all"), 1));
  EXPECT_TRUE(exits(shell(without_gl + plain_es), 3));
}

TEST_F(Program, OneBadSceneStopsNoOther) {
  write_file(folder / "broken.glb", "glTF, it is not");
  const Ended ended = run("run broken.glb room.toml -t cube --time 0 --json");
  EXPECT_TRUE(exits(ended, 2, "broken.glb"));
  EXPECT_EQ(ended.json().results.at(0).scene, "room");
  EXPECT_TRUE(exits(run("validate broken.glb room.toml -t cube"), 1,
                    "is missing; run `omnishadow golden room.toml`"));
}

TEST_F(Program, ABenchThatRanNothingLeavesNoOlderResult) {
  ASSERT_TRUE(exits(run("bench room.toml -t cube --pairs 2"), 0));
  write_file(folder / "broken.glb", "glTF, it is not");
  EXPECT_TRUE(exits(run("bench broken.glb -t cube"), 2, "broken.glb"));
  for (const char* file : {"out/bench.json", "out/results.json", "out/junit.xml"})
    EXPECT_THAT(read_file(folder / file), testing::HasSubstr("not run")) << file;
}

TEST_F(Program, AShaderThatDoesNotCompileFails) {
  write_file(folder / "bad.glsl", "#define FILTER_REACH 1.0\nthis is no GLSL\n#define FILTER_TAPS 1\n");
  EXPECT_TRUE(exits(run("run room.toml -t cube:filter=bad.glsl --time 0"), 1, "bad.glsl:2"));
  EXPECT_TRUE(exits(run("render room.toml -t cube:filter=bad.glsl"), 1, "bad.glsl:2"));
}

TEST_F(Program, NoCommandReplacesAFileThatItDidNotWrite) {
  ASSERT_TRUE(exits(run("render room.toml -t cube --out out/room/mine"), 0));
  ASSERT_TRUE(exits(shell("echo mine >out/README.md"), 0));
  const auto before = files_in("out");
  EXPECT_TRUE(exits(run("export shaders atlas"), 2, "README.md is no earlier export"));
  EXPECT_TRUE(exits(run("score room.toml out/room/mine/mask-0.png --name mine"), 2, "would replace"));
  for (const auto& [name, bytes] : before) EXPECT_TRUE(files_in("out").at(name) == bytes) << name;
  for (const std::string spec : {"atlas", "cube"})
    EXPECT_TRUE(exits(run("export shaders --out glsl " + spec), 0));
}

TEST_F(Program, ShardsShareOutEveryCaseOnce) {
  std::multiset<std::string> techniques;
  for (const std::string shard : {"1", "2"}) {
    const RunResult part =
        run(fmt::format("validate room.toml -t cube -t atlas -t atlas-depth --json --shard {0}/2 --out {0}",
                        shard))
            .json();
    for (const CaseResult& result : part.results) techniques.insert(result.technique);
  }
  EXPECT_THAT(techniques, testing::ElementsAre("atlas", "atlas-depth", "cube"));
  EXPECT_EQ(run("report 1/results.json 2/results.json --json").json().results.size(), 3U);
}

TEST_F(Program, ScoreAgreesWithRunAndNeedsNoGl) {
  ASSERT_TRUE(exits(run("render room.toml -t cube --out drawn"), 0));
  EXPECT_THAT(files_in("drawn"), testing::ElementsAre(testing::Key("mask-0.png"), testing::Key("shaded.png"),
                                                      testing::Key("shadowmap.png")));
  const double error = run("run room.toml -t cube --time 0 --json").json().results.at(0).scores.value().error;
  const RunResult scored = shell(without_gl + std::string("score room.toml drawn/mask-0.png --json")).json();
  EXPECT_FALSE(scored.context);
  EXPECT_EQ(scored.results.at(0).scores.value().error, error);

  ASSERT_TRUE(exits(run("export scene room.toml"), 0));
  EXPECT_EQ(run("score out/room.glb drawn/mask-0.png --json").json().results.at(0).scores.value().error,
            error);
  EXPECT_TRUE(exits(run("score room.toml drawn/shadowmap.png"), 2, "240x160"));
  EXPECT_TRUE(exits(run("score room.toml drawn/mask-0.png drawn/mask-0.png"), 2, "has 1 light"));
}

TEST_F(Program, ScoreGatesAnEngineOnItsOwnBudget) {
  ASSERT_TRUE(exits(run("render room.toml -t cube --out ."), 0));
  const std::string score = "score room.toml mask-0.png --name mine";
  EXPECT_TRUE(exits(run(score), 1, "run `omnishadow " + score + " --accept`"));
  EXPECT_TRUE(exits(run(score + " --accept"), 0));
  EXPECT_EQ(run(score + " --json").json().results.at(0).status, Status::pass);

  Image mask = read_image(folder / "mask-0.png", 1);
  for (std::uint8_t& value : mask.bytes) value = 255 - value;
  write_png(folder / "mask-0.png", mask);
  const Ended inverted = run(score);
  EXPECT_TRUE(exits(inverted, 1, "is over its budget"));
  EXPECT_TRUE(exits(inverted, 1, "inverted"));
}

TEST_F(Program, ExportReplacesOnlyItsOwnFiles) {
  write_file(folder / "room.glb", "a model");
  EXPECT_TRUE(exits(run("export scene room.toml --out ."), 2, "will not be replaced"));
  EXPECT_EQ(read_file(folder / "room.glb"), "a model");
  for (int time = 0; time < 2; ++time) EXPECT_TRUE(exits(run("export scene room.toml"), 0));
  EXPECT_TRUE(exits(run("export shaders atlas --out glsl"), 0));
  EXPECT_FALSE(files_in("glsl").empty());
}

/// Starts a run in the background as `$main`, and freezes its first worker, `$worker`.
constexpr const char* frozen_run = R"(set -m
  $omnishadow run room.toml other.toml -t cube --time 0 --jobs 1 --json &
  main=$!
  until worker=$(grep -ls "^PPid:.$main$" /proc/[0-9]*/status | cut -d/ -f3); [[ $worker ]]; do :; done
  kill -STOP $worker
)";

TEST_F(Program, CtrlCLeavesNoWorkerNotEvenAHungOne) {
  EXPECT_TRUE(exits(shell(std::string("cp room.toml other.toml\n") + frozen_run + R"(kill -INT $main
    for try in {1..100}; do grep -qs '^State:.[^Z]' /proc/$worker/status || exit 0; sleep 0.1; done
    kill -KILL $worker; exit 1)"),
                    0));
}

TEST_F(Program, AKilledWorkerIsOneCrashedResult) {
  const Ended ended =
      shell(std::string("cp room.toml other.toml\n") + frozen_run + "kill -KILL $worker; wait $main");
  EXPECT_EQ(ended.status, 1);
  int crashed = 0;
  for (const CaseResult& result : ended.json().results)
    crashed += static_cast<int>(result.status == Status::crashed);
  EXPECT_EQ(crashed, 1);
}

}  // namespace
}  // namespace omnishadow
