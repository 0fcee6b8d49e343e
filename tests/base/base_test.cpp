#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <random>
#include <set>

#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "base/spelling.hpp"
#include "tests/base/support.hpp"

namespace omnishadow {
namespace {

namespace fs = std::filesystem;

TEST(Files, WritesIntoNewFoldersAndReplaces) {
  const ScratchFolder folder;
  const std::string bytes("a\0b\r\n", 5);
  write_file(folder / "x/y/é f", "old");
  write_file(folder / "x/y/é f", bytes, Durable::yes);
  EXPECT_EQ(read_file(folder / "x/y/é f"), bytes);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "x/y"), {}), 1);
  EXPECT_EQ(read_file(folder.write("empty", "")), "");
}

TEST(Files, AWriteThatRunsOutOfRoomKeepsTheOldFile) {
  const ScratchFolder folder;
  const fs::path file = folder.write("golden", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{1000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const auto short_write =
      refuses([&] { write_file(file, std::string(2000, 'x')); }, "golden: File too large");
  const auto long_write =
      refuses([&] { write_file(file, std::string(200'000, 'x')); }, "golden: File too large");
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(short_write);
  EXPECT_TRUE(long_write);
  EXPECT_EQ(read_file(file), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(file.parent_path()), {}), 1);
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const ScratchFolder folder;
  EXPECT_TRUE(refuses([&] { read_file(folder / "gone"); }, "gone: No such file"));
  EXPECT_TRUE(refuses([&] { read_file(folder / ""); }, "Is a directory"));
  EXPECT_TRUE(
      refuses([&] { write_file(folder.write("file", "") / "below", ""); }, "file/below: Not a directory"));
}

TEST(Files, OrdinaryNamesStayAsTheyAre) {
  for (const char* name : {"hall", "Box With Spaces", "Unicode❤♻Test", "a.b-c_d"})
    EXPECT_EQ(safe_file_name(name), name);
  EXPECT_EQ(safe_file_name("atlas:size=512,filter=pcf3"), "atlas@size=512,filter=pcf3");
  EXPECT_EQ(safe_file_name("../x"), "%2E.%2Fx");
}

TEST(Files, AnyTextBecomesASafeNameOfItsOwn) {
  std::mt19937 random(1);
  const std::string letters("./:@%2F \n\\*a\0", 13);
  std::set<std::string> texts{"", std::string(500, 'a'), std::string(501, 'a'), std::string(100, '/')};
  while (texts.size() < 5000) {
    std::string text(1 + random() % 4, ' ');
    for (char& letter : text) letter = letters[random() % letters.size()];
    texts.insert(text);
  }
  std::set<std::string> names;
  for (const std::string& text : texts) {
    const std::string name = safe_file_name(text);
    ASSERT_TRUE(!name.empty() && name.size() <= 160 && name[0] != '.') << name;
    ASSERT_EQ(name.find_first_of(std::string("/:\n\\*\0", 6)), std::string::npos) << name;
    names.insert(name);
  }
  EXPECT_EQ(names.size(), texts.size());
}

TEST(Hash, IsXxh3) { EXPECT_EQ(hash_of(""), "99aa06d3014798d86001c324468d497f"); }

TEST(Spelling, FindsTheWordThatWasMeant) {
  const std::vector<std::string> words{"cube", "cube-linear", "atlas", "position", "rotation", "light"};
  EXPECT_EQ(nearest_word("cub", words), "cube");
  EXPECT_EQ(nearest_word("ATLAS", words), "atlas");
  EXPECT_EQ(nearest_word("postion", words), "position");
  EXPECT_EQ(nearest_word("pos", words), "position");
  EXPECT_EQ(nearest_word("ligth", words), "light");
  EXPECT_EQ(nearest_word("cube_linear", words), "cube-linear");
  EXPECT_EQ(nearest_word("xyzzy", words), std::nullopt);
  EXPECT_EQ(unknown_word("preset", "cub", {"cube", "atlas"}),
            R"(unknown preset "cub"; did you mean "cube"? (one of: cube, atlas))");
}

TEST(Parallel, VisitsEachIndexOnceAndRethrows) {
  std::vector<std::atomic<int>> visits(1001);
  parallel_ranges(visits.size(), 10, [&](std::size_t first, std::size_t last) {
    parallel_for(last - first, [&](std::size_t i) { ++visits[first + i]; });
  });
  for (const std::atomic<int>& count : visits) ASSERT_EQ(count, 1);
  EXPECT_TRUE(refuses(
      [] {
        parallel_for(100, [](std::size_t i) {
          if (i == 70) throw InputError("seventy");
        });
      },
      "seventy"));
}

}  // namespace
}  // namespace omnishadow
