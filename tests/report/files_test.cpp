#include <gtest/gtest.h>

#include <random>

#include "base/error.hpp"
#include "base/files.hpp"
#include "image/png.hpp"
#include "report/pictures.hpp"
#include "report/report.hpp"
#include "report/writers.hpp"
#include "result/json.hpp"
#include "tests/base/support.hpp"

namespace omnishadow {
namespace {

namespace fs = std::filesystem;

CaseResult scored_case(const std::string& technique, const std::vector<double>& errors = {0.01}) {
  CaseResult result{.scene = "room", .technique = technique, .status = Status::pass, .scores = Scores{}};
  for (const double error : errors) result.per_light.push_back({.scores = {.error = error}});
  return result;
}

/// Flat pictures whose grey tells what they are: 10, 20 or 30 for golden, mask or diff, plus the light.
CasePictures flat_pictures(std::vector<int> named_lights = {}) {
  const auto flat = [](int grey) {
    return [grey](int light) { return Image::filled(8, 4, 1, grey + light); };
  };
  return {.golden = flat(10), .mask = flat(20), .diff = flat(30), .named_lights = std::move(named_lights)};
}

CaseResult kept(const fs::path& out, CaseResult result, const CasePictures& pictures) {
  PictureKeeper keeper(out);
  keeper.keep(result, pictures);
  keeper.flush();
  return result;
}

int grey_of(const fs::path& file) { return read_image(file, 1).at(0, 0); }

int occurrences(std::string_view text, std::string_view word) {
  int count = 0;
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

RunResult run_on(const std::string& renderer, std::vector<CaseResult> results) {
  return {
      .context = ContextInfo{.renderer = renderer}, .results = std::move(results), .notes = {"shared note"}};
}

class ReportFiles : public testing::Test {
 protected:
  fs::path saved(const std::string& name, const RunResult& run) const {
    write_report(folder / name, {run});
    return folder / name / "results.json";
  }

  ScratchFolder scratch;
  fs::path folder = scratch / "out";
};

TEST_F(ReportFiles, ACaseKeepsItsFailingLightsAndItsWorst) {
  const CaseResult result =
      kept(folder, scored_case("cube:size=8", {0.1, 0.2, 0.4, 0.3}), flat_pictures({1}));
  EXPECT_EQ(result.per_light[0].mask + result.per_light[3].mask, "");
  EXPECT_EQ(result.per_light[1].diff, "room/cube@size=8/diff-1.png");
  EXPECT_EQ(grey_of(folder / "room/cube@size=8/golden-1.png"), 11);
  EXPECT_EQ(grey_of(folder / "room/cube@size=8/mask-1.png"), 21);
  EXPECT_EQ(grey_of(folder / "room/cube@size=8/diff-1.png"), 31);
  EXPECT_EQ(grey_of(folder / result.per_light[2].mask), 22);
}

TEST_F(ReportFiles, EqualPicturesAreStoredOnce) {
  const RunResult run{.results = {kept(folder, scored_case("a"), flat_pictures()),
                                  kept(folder, scored_case("b"), flat_pictures()),
                                  kept(folder, scored_case("c"), flat_pictures({0}))}};
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "pictures"), {}), 3);
  EXPECT_EQ(occurrences(report_page({run}, folder), "data:image/png;base64,iVBORw0KGgo"), 3);
}

TEST_F(ReportFiles, AMendedFailureLeavesNoPicturesButOtherMasksStay) {
  kept(folder, scored_case("a"), flat_pictures({0}));
  kept(folder, scored_case("a"), flat_pictures());
  EXPECT_TRUE(fs::is_empty(folder / "room/a"));
  write_file(folder / "room/a/mask-0.png", "the user's");
  kept(folder, scored_case("a"), flat_pictures());
  EXPECT_EQ(read_file(folder / "room/a/mask-0.png"), "the user's");
}

TEST_F(ReportFiles, APreviewAveragesItsPixels) {
  CasePictures pictures = flat_pictures();
  pictures.shaded = [] {
    Image stripes = Image::filled(640, 360, 3);
    for (std::size_t i = 0; i < stripes.bytes.size(); i += 6) stripes.bytes[i] = 200;
    return stripes;
  };
  const Image preview = read_image(folder / kept(folder, scored_case("a"), pictures).shaded, 3);
  EXPECT_EQ(std::pair(preview.width, preview.height), std::pair(320, 180));
  EXPECT_NEAR(preview.at(99, 99, 0), 100, 3);
  EXPECT_NEAR(preview.at(99, 99, 1), 0, 3);
}

TEST_F(ReportFiles, APictureThatCannotBeWrittenIsAnError) {
  write_file(folder / "pictures", "a file");
  EXPECT_THROW(kept(folder, scored_case("a"), flat_pictures()), InputError);
}

TEST_F(ReportFiles, APageKeepsToItsSizeAndFailuresGetRoomFirst) {
  std::mt19937 random(1);
  CasePictures pictures = flat_pictures();
  pictures.mask = [&](int) {
    Image noise = Image::filled(200, 150);
    for (std::uint8_t& grey : noise.bytes) grey = random();
    return noise;
  };
  RunResult run;
  for (const char* name : {"a", "b", "c"}) run.results.push_back(kept(folder, scored_case(name), pictures));
  run.results[2].status = Status::fail;
  const std::size_t limit = report_page({run}, folder).size() - 60'000;
  const std::string page = report_page({run}, folder, limit);
  EXPECT_LE(page.size(), limit);
  EXPECT_EQ(occurrences(page, "2 sets of pictures are left out"), 1);
  EXPECT_EQ(occurrences(page.substr(page.find(R"("technique": "c")")), R"("mask": ")"), 1);
}

TEST_F(ReportFiles, OnlyPicturesInsideTheResultsFolderAreTaken) {
  write_png(folder / "outside.png", Image::filled(2, 2));
  write_file(folder / "run/notes.png", "no picture");
  CaseResult result = scored_case("a");
  result.per_light[0] = {
      .golden = "x/../../outside.png", .mask = folder / "outside.png", .diff = "notes.png"};
  const fs::path file = saved("run", {.results = {result}});
  EXPECT_EQ(occurrences(read_file(folder / "run/report.html"), ";base64,"), 0);
  EXPECT_EQ(occurrences(merge_results({file}, folder / "all")[0].notes.at(0), "3 of its pictures"), 1);
}

TEST_F(ReportFiles, ShardsMergeAndDriversStayApartWithTheirOwnPictures) {
  CasePictures darker = flat_pictures({0});
  darker.mask = [](int) { return Image::filled(8, 4, 1, 5); };
  const fs::path one = saved("1", run_on("x", {kept(folder / "1", scored_case("a"), flat_pictures({0}))}));
  const fs::path two = saved("2", run_on("y", {kept(folder / "2", scored_case("a"), darker)}));
  const fs::path three = saved("3", run_on("x", {scored_case("b")}));
  const std::vector<RunResult> runs = merge_results({one, two, three, one}, folder / "all");
  ASSERT_EQ(runs.size(), 2U);
  ASSERT_EQ(runs[0].results.size(), 2U);
  EXPECT_EQ(runs[0].notes.size(), 1U);
  EXPECT_EQ(grey_of(folder / "all" / runs[0].results[0].per_light[0].mask), 20);
  EXPECT_EQ(grey_of(folder / "all" / runs[1].results[0].per_light[0].mask), 5);

  write_report(folder / "all", runs);
  const fs::path merged = folder / "all/results.json";
  EXPECT_EQ(read_result(merged).results.size(), 3U);
  EXPECT_EQ(runs_json(merge_results({merged}, folder / "again")), read_file(merged));
}

TEST_F(ReportFiles, APassNeverHidesAFailureOfTheSameCase) {
  CaseResult failed = scored_case("a");
  failed.status = Status::fail;
  const auto runs = merge_results(
      {saved("1", run_on("x", {scored_case("a")})), saved("2", run_on("x", {failed}))}, folder / "all");
  ASSERT_EQ(runs.size(), 2U);
  EXPECT_EQ(runs[1].results.at(0).status, Status::fail);
}

TEST_F(ReportFiles, AFileThatIsNoResultIsRefusedBeforeAnythingIsWritten) {
  const fs::path good = saved("1", run_on("x", {kept(folder / "1", scored_case("a"), flat_pictures())}));
  for (const char* text : {"{", "[]", R"({"format": 2, "results": []})",
                           R"({"format": 1, "runs": [], "results": [{"scene": "", "technique": "",
                               "status": "pass", "run": 0}]})"}) {
    write_file(folder / "bad.json", text);
    EXPECT_THROW(merge_results({good, folder / "bad.json"}, folder / "all"), InputError) << text;
  }
  EXPECT_FALSE(fs::exists(folder / "all"));
}

}  // namespace
}  // namespace omnishadow
