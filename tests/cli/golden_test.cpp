#include "base/files.hpp"
#include "image/png.hpp"
#include "tests/cli/program.hpp"

namespace omnishadow {
namespace {

/// Starts with a golden for the room, and a budget for `cube`.
class Golden : public Program {
 protected:
  void SetUp() override { ASSERT_TRUE(exits(run("golden room.toml -t cube"), 0, "recorded a first budget")); }
};

TEST_F(Golden, NothingThatLeavesTheMasksAloneIsAChange) {
  // As another CPU might have traced it: one edge pixel differs.
  Image golden = read_image(folder / "golden/room/light-0.png", 1);
  const auto edge =
      std::ranges::adjacent_find(golden.bytes, [](int left, int right) { return left == 255 && right == 0; });
  *edge = 0;
  write_png(folder / "golden/room/light-0.png", golden);
  edit("room.toml", "A comment", "Another comment");
  ASSERT_TRUE(exits(shell("sed -i 's/$/\\r/' room.toml block.obj"), 0));

  const auto before = files_in("golden");
  EXPECT_TRUE(exits(run("golden room.toml -t cube --check"), 0));
  EXPECT_TRUE(exits(run("golden room.toml -t cube"), 0, "2 unchanged"));
  EXPECT_TRUE(files_in("golden") == before);
  EXPECT_TRUE(exits(run("validate room.toml -t cube:size=256"), 0));
}

TEST_F(Golden, AnEditedMeshMakesItStale) {
  edit("block.obj", "v 2 1 0", "v 1.6 1 0");
  EXPECT_TRUE(exits(run("validate room.toml -t cube"), 1,
                    "stale: the scene has changed; run `omnishadow golden room.toml`"));
  ASSERT_TRUE(exits(shell("rm -r out"), 0));
  const auto before = files_in("golden");
  EXPECT_TRUE(exits(run("golden room.toml -t cube --check"), 1, "light-0.png is out by"));
  EXPECT_TRUE(files_in("golden") == before);
  EXPECT_FALSE(exists(folder / "out"));

  EXPECT_TRUE(exits(run("golden room.toml -t cube"), 0, "light-0.png changed in"));
  EXPECT_TRUE(files_in("out/golden/room").at("before-0.png") == before.at("room/light-0.png"));
  EXPECT_TRUE(exits(run("validate room.toml -t cube"), 0));
}

TEST_F(Golden, AFaultDoesNotRideInOnASceneEdit) {
  edit("room.toml", "[3, 4, 5]", "[3, 4, 5.1]");
  edit("room.toml", "shadow_size = 256", "shadow_size = 32");
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_TRUE(exits(run("golden room.toml -t cube"), 1, "needs --accept to record a worse budget"));
  }
  EXPECT_TRUE(exits(run("validate room.toml -t cube"), 1, "the budget for cube is stale"));
  EXPECT_TRUE(exits(run("golden room.toml -t cube --accept"), 0));
  EXPECT_TRUE(exits(run("validate room.toml -t cube"), 0));
}

TEST_F(Golden, ADamagedMaskFailsAndIsMended) {
  const auto before = files_in("golden");
  write_file(folder / "golden/room/light-0.png", "not a picture");
  EXPECT_TRUE(exits(run("validate room.toml -t cube"), 1, "missing or damaged"));
  EXPECT_TRUE(exits(run("golden room.toml --masks-only"), 0));
  EXPECT_TRUE(files_in("golden") == before);
}

TEST_F(Golden, AFullDiskLosesNothing) {
  const auto before = files_in("golden");
  edit("room.toml", "[3, 4, 5]", "[3, 4, 6]");
  EXPECT_TRUE(exits(shell("set -o pipefail; trap '' XFSZ; (ulimit -f 0; $omnishadow golden room.toml "
                          "--masks-only) 2>&1 | cat"),
                    2, "cannot write"));
  EXPECT_TRUE(files_in("golden") == before);
}

TEST_F(Golden, TwoScenesOfOneNameAreRefused) {
  ASSERT_TRUE(exits(shell("mkdir other && cp room.toml block.obj other"), 0));
  edit("other/room.toml", "[3, 4, 5]", "[5, 4, 3]");
  const auto before = files_in("golden");
  EXPECT_TRUE(exits(run("golden other/room.toml --accept"), 2, "same name"));
  EXPECT_TRUE(exits(run("run room.toml other/room.toml"), 2, "both named"));
  EXPECT_TRUE(files_in("golden") == before);
}

TEST_F(Golden, ASceneThatDiffersOnlyInItsMapSizeIsAnotherScene) {
  ASSERT_TRUE(exits(shell("mkdir other && cp room.toml block.obj other"), 0));
  edit("other/room.toml", "shadow_size = 256", "shadow_size = 32");
  EXPECT_TRUE(exits(run("golden other/room.toml -t cube --accept"), 2, "same name"));
}

TEST_F(Golden, FollowsASceneThatHasMoved) {
  ASSERT_TRUE(exits(shell("mkdir other && mv room.toml block.obj other"), 0));
  EXPECT_TRUE(exits(run("golden other/room.toml -t cube"), 0, "2 unchanged"));
  EXPECT_THAT(files_in("golden").at("room/golden.json"), testing::HasSubstr("other/room.toml"));
}

TEST_F(Golden, AMaskThatJudgesNothingPassesNothing) {
  Image golden = read_image(folder / "golden/room/light-0.png", 1);
  std::ranges::fill(golden.bytes, 128);
  write_png(folder / "golden/room/light-0.png", golden);
  EXPECT_TRUE(exits(run("validate room.toml -t cube:size=4 --against cube"), 1, "missing or damaged"));
}

TEST_F(Golden, ResetIsNoConsentToAWorseBudget) {
  edit("room.toml", "shadow_size = 256", "shadow_size = 32");
  EXPECT_TRUE(exits(run("golden room.toml -t cube --reset"), 1, "needs --accept"));
}

TEST_F(Golden, CheckFailsOnAStaleBudgetThatItDidNotRun) {
  edit("room.toml", "[3, 4, 5]", "[3, 4, 5.1]");
  ASSERT_TRUE(exits(run("golden room.toml --masks-only"), 0));
  EXPECT_TRUE(exits(run("golden room.toml --masks-only --check"), 1, "from before the scene changed: cube"));
}

TEST_F(Golden, ASceneThatCouldNotRunLeavesNoGreenReport) {
  ASSERT_TRUE(exits(run("validate room.toml -t cube"), 0));
  ASSERT_TRUE(exits(shell("rm block.obj"), 0));
  EXPECT_TRUE(exits(run("validate room.toml -t cube"), 2, "block.obj"));
  EXPECT_TRUE(exits(run("report out/results.json --out merged"), 1, "not run: "));
}

TEST_F(Golden, OrphansAreListedAndLeft) {
  ASSERT_TRUE(exits(shell("cp -r golden/room golden/gone; cp golden/room/light-{0,5}.png"), 0));
  const Ended ended = run("golden room.toml --masks-only");
  EXPECT_TRUE(exits(ended, 0, "orphan: golden/gone"));
  EXPECT_TRUE(exits(ended, 0, "orphan: golden/room/light-5.png"));
  EXPECT_TRUE(exists(folder / "golden/gone/light-0.png"));
}

TEST_F(Golden, BudgetsAreAddedDroppedAndFoundFromAnyFolder) {
  ASSERT_TRUE(exits(shell("cp " OMNISHADOW_SOURCE_DIR "/examples/*.glsl my.glsl"), 0));
  ASSERT_TRUE(exits(run("golden room.toml -t cube:filter=my.glsl --accept"), 0));
  const std::string elsewhere =
      "mkdir -p a/b; cd a/b; $omnishadow validate ../../room.toml --golden ../../golden --json";
  const CaseResult added = shell(elsewhere).json().results.back();
  EXPECT_EQ(added.technique, "cube:filter=../../my.glsl");
  EXPECT_EQ(added.status, Status::pass);

  EXPECT_TRUE(exits(run("golden room.toml --drop cube:filter=./my.glsl"), 0, "dropped"));
  EXPECT_TRUE(exits(run("validate room.toml -t cube:filter=my.glsl"), 1,
                    "run `omnishadow golden room.toml -t cube:filter=my.glsl`"));
}

TEST_F(Golden, AFailureNamesScoreBudgetAndPlaceAndLeavesPictures) {
  const Ended ended = run("validate room.toml -t cube:size=32 --against cube --json");
  EXPECT_EQ(ended.status, 1);
  const CaseResult result = ended.json().results.at(0);
  EXPECT_THAT(result.messages.at(0),
              testing::MatchesRegex(
                  ".* is over its budget of .*limit .*near \\([0-9]+, [0-9]+\\); see out/room/.*diff-0.png"));
  for (const std::string& picture :
       {result.per_light[0].golden, result.per_light[0].mask, result.per_light[0].diff}) {
    EXPECT_EQ(read_image(folder / "out" / picture, 3).width, 240);
  }
  for (const auto& [name, bytes] : files_in("out")) EXPECT_FALSE(name.contains(':'));
  EXPECT_TRUE(exits(run("report out/results.json --out merged"), 1, "is over its budget"));
}

TEST_F(Golden, RunHoldsToABudgetOnlyWhereThereIsOne) {
  const RunResult scored = run("run room.toml -t cube -t atlas --time 0 --json").json();
  EXPECT_EQ(scored.results.at(0).status, Status::pass);
  EXPECT_EQ(scored.results.at(1).status, Status::unbudgeted);
  EXPECT_EQ(run("run room.toml -t cube --size 64x48 --time 0 --json").json().results.at(0).status,
            Status::unbudgeted);
}

}  // namespace
}  // namespace omnishadow
