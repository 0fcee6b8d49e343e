#include "result/json.hpp"

#include <gtest/gtest.h>

#include "base/error.hpp"

namespace omnishadow {
namespace {

std::string refusal(std::string_view json) {
  try {
    parse_result(json, "some.json");
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(ResultJson, ReadsTheSmallestDocumentedResult) {
  const RunResult run = parse_result(R"({"format": 1,
    "context": {"renderer": "r", "version": "v", "api": "gl", "platform": "egl"},
    "results": [{"scene": "hall", "triangles": 95640, "lights": 1, "technique": "cube", "status": "pass",
                 "error": 0.0037, "edge": 0.0033, "leak": 0.0, "acne": 0.0004, "seam": 0.0, "wrong": 0.002}]})");
  ASSERT_EQ(run.results.size(), 1U);
  EXPECT_EQ(run.context.value().platform, "egl");
  EXPECT_EQ(run.results[0].triangles, 95640U);
  EXPECT_EQ(run.results[0].status, Status::pass);
  EXPECT_EQ(run.results[0].scores.value().acne, 0.0004);
  EXPECT_EQ(run.results[0].scores.value().wrong, 0.002);
}

TEST(ResultJson, KeepsEveryPart) {
  const PhaseTime time{"frame", 2, 1, 3, 4, {1, 2, 3, 4, 5, 6}};
  RunResult run{.command = "run", .context = ContextInfo{"r", "v", "m", "gles", "egl", true}};
  run.results.push_back({.scene = "caf\xC3\xA9 \"1\"",
                         .technique = "cube:size=4",
                         .status = Status::fail,
                         .messages = {"a\nb"},
                         .scores = Scores{0.1, 1e-9},
                         .budget = Scores{0.2},
                         .per_light = {{{0.3}, 7, {8, 9}, "g", "m", "d"}},
                         .times = {time},
                         .shaders = {"built-in", "abc"}});
  run.results.push_back({.scene = "s", .technique = "t", .status = Status::crashed});
  run.comparisons.push_back({"s", "frame", "a", "b", 0.5, 0.4, 0.6, "faster", {"size=4"}});
  run.sweeps.push_back({"s", "t", "size", "256", 0.25, {time}});

  const RunResult read = parse_result(result_json(run));
  EXPECT_EQ(result_json(read), result_json(run));
  EXPECT_EQ(read.results[0].scene, run.results[0].scene);
  EXPECT_EQ(read.results[0].scores.value().edge, 1e-9);
  EXPECT_EQ(read.results[0].per_light[0].worst, (Pixel{8, 9}));
  EXPECT_EQ(read.sweeps[0].times[0].counters, time.counters);
  EXPECT_EQ(read.comparisons[0].differs, run.comparisons[0].differs);
  EXPECT_FALSE(read.results[1].scores);
}

TEST(ResultJson, ReplacesBytesThatAreNoUtf8) {
  EXPECT_EQ(parse_result(result_json({.notes = {"caf\xE9!"}})).notes.at(0), "caf\xEF\xBF\xBD!");
}

TEST(ResultJson, RefusesWhatItCannotRead) {
  EXPECT_NE(refusal(R"({"format": 2, "results": {}})").find("some.json: format 2 is newer"),
            std::string::npos);
  for (const char* json :
       {"", "[]", R"({"benchmarks": []})", R"({"format": 1, "results": {}})",
        R"({"format": 1, "results": [{"scene": "s", "technique": "t", "status": "fine"}]})"}) {
    EXPECT_TRUE(refusal(json).starts_with("some.json: not a result")) << json;
  }
}

}  // namespace
}  // namespace omnishadow
