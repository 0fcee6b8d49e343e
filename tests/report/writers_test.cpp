#include "report/writers.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <random>
#include <thread>

#include "report/table.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace omnishadow {
namespace {

RunResult mixed_run() {
  const Scores scores{.error = 0.0037, .edge = 0.0033, .acne = 0.0004, .wrong = 0.002};
  return {.context = ContextInfo{.renderer = "llvmpipe", .version = "4.5", .api = "gl", .platform = "egl"},
          .results = {{.scene = "hall",
                       .technique = "cube",
                       .status = Status::pass,
                       .scores = scores,
                       .times = {{.phase = "shadow_pass", .median = 12.34}}},
                      {.scene = "hall",
                       .technique = "atlas",
                       .status = Status::fail,
                       .messages = {"leak < 1%\n\"second\" line"},
                       .scores = Scores{.error = 0.25, .leak = 0.25}},
                      {.scene = "bars", .technique = "cube", .status = Status::crashed},
                      {.scene = "bars",
                       .technique = "layers",
                       .status = Status::unsupported,
                       .messages = {"geometry shaders"}}}};
}

TEST(Text, ControlsAndStrayBytesAreSpelledOut) {
  EXPECT_EQ(printable("é 影 🙂"), "é 影 🙂");
  EXPECT_EQ(printable("a\x1b[2J\r\n\x7f"), R"(a\x1b[2J\x0d\x0a\x7f)");
  EXPECT_EQ(printable_lines("a\n\tb\r"), "a\n\tb\\x0d");
  EXPECT_EQ(printable("caf\xe9 \xe5\xbd"), R"(caf\xe9 \xe5\xbd)");
  EXPECT_EQ(printable("\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80"), R"(\xc0\xaf\xed\xa0\x80\xf4\x90\x80\x80)");
  EXPECT_EQ(printable("\xc2\x9b\xe2\x80\xa8\xef\xbf\xbf"), "\\u009b\\u2028\\uffff");
}

TEST(Text, AnyBytesComeOutAsPlainText) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string bytes(random() % 12, ' ');
    for (char& c : bytes) c = static_cast<char>(random());
    const std::string xml = xml_text(bytes);
    ASSERT_EQ(printable(xml), xml);
    ASSERT_EQ(xml.find_first_of("<>\"'"), std::string::npos);
    for (const char c : xml + markdown_text(bytes)) ASSERT_GE(static_cast<unsigned char>(c), 0x20);
  }
}

TEST(Text, MarkdownIsEscapedOnlyWhereItWouldAct) {
  EXPECT_EQ(markdown_text("thin_wall atlas:size=512,filter=pcf3 0.3%"),
            "thin_wall atlas:size=512,filter=pcf3 0.3%");
  EXPECT_EQ(markdown_text("_a_ *b* `c` [d](e) f|g \\"), R"(\_a\_ \*b\* \`c\` \[d\](e) f\|g \\)");
  EXPECT_EQ(markdown_text("<img> &lt;"), "&lt;img&gt; &amp;lt;");
  EXPECT_EQ(markdown_text("- http://a www.b"), R"(\- http\://a www\.b)");
  EXPECT_EQ(markdown_text("12. x"), R"(12\. x)");
}

TEST(Text, Numbers) {
  EXPECT_EQ(percent_text(0.0037), "0.370%");
  EXPECT_EQ(count_text(1'095'640), "1,095,640");
  EXPECT_EQ(milliseconds_text(0.4121), "0.412");
  EXPECT_EQ(milliseconds_text(41.21), "41.2");
  EXPECT_EQ(milliseconds_text(4121), "4121");
}

TEST(Table, AlignsByColumnsOnScreenNotByBytes) {
  const Table table{{{"name"}, {"n", Align::right}},
                    {{{"影影影"}, {"1"}}, {{"e\xcc\x81"}, {"22", Tone::bad}}, {}, {{"\n"}}}};
  EXPECT_EQ(terminal_table(table, false), "name     n\n影影影   1\ne\xcc\x81       22\n\n\\x0a\n");
  EXPECT_NE(terminal_table(table, true).find("e\xcc\x81       \x1b[1;31m22\x1b[0m\n"), std::string::npos);
  EXPECT_EQ(markdown_table(table),
            "| name | n |\n|---|--:|\n| 影影影 | 1 |\n| e\xcc\x81 | **22** |\n| \\\\x0a |  |\n");
}

TEST(Terminal, ShowsOnlyColumnsThatHoldSomethingAndEndsWithTheFailures) {
  EXPECT_EQ(terminal_report({mixed_run()}, false), R"(llvmpipe, 4.5 (gl on egl)

scene  technique  status         error    edge     leak    acne    seam   wrong  shadow ms
hall   cube       pass          0.370%  0.330%   0.000%  0.040%  0.000%  0.200%       12.3
hall   atlas      fail         25.000%  0.000%  25.000%  0.000%  0.000%  0.000%

bars   cube       crashed
bars   layers     unsupported

note: layers is unsupported: geometry shaders

hall / atlas: leak < 1%
    "second" line
bars / cube: crashed

4 cases: 1 failed, 1 crashed, 1 passed, 1 unsupported
)");
}

TEST(Terminal, SetsDriversSideBySide) {
  RunResult first = mixed_run();
  first.results.resize(1);
  RunResult second = first;
  second.context.value().api = "gles";
  second.results[0].scores.value().error = 0.005;
  second.results[0].times.clear();
  EXPECT_EQ(terminal_report({first, second}, false), R"(A: llvmpipe, 4.5 (gl on egl)
B: llvmpipe, 4.5 (gles on egl)

scene  technique  A status  A error  A shadow ms  B status  B error
hall   cube       pass       0.370%         12.3  pass       0.500%

2 cases: 2 passed
)");
}

TEST(Terminal, ColourAndProgressNeedATerminal) {
  const int keyboard = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(keyboard >= 0 && grantpt(keyboard) == 0 && unlockpt(keyboard) == 0);
  std::FILE* screen = fdopen(open(ptsname(keyboard), O_WRONLY | O_NOCTTY), "w");
  std::FILE* log = std::tmpfile();
  setenv("TERM", "xterm", 1);
  setenv("NO_COLOR", "", 1);
  EXPECT_TRUE(wants_color(screen));
  EXPECT_FALSE(wants_color(log));
  setenv("NO_COLOR", "1", 1);
  EXPECT_FALSE(wants_color(screen));
  {
    Progress shown("run", 4, screen);
    Progress logged("run", 4, log);
    std::this_thread::sleep_for(std::chrono::milliseconds(310));
    shown.update(1, "a\rb");
    logged.update(1, "a\rb");
  }
  EXPECT_EQ(std::ftell(log), 0);
  std::fclose(log);
  std::fclose(screen);
  std::string seen;
  for (char c = 0; read(keyboard, &c, 1) == 1;) seen += c;
  close(keyboard);
  EXPECT_EQ(seen, "\r\x1b[K\x1b[?7lrun [#####...............] 1/4 a\\x0db\x1b[?7h\r\x1b[K");
}

TEST(Junit, HasAnElementForEachOutcome) {
  EXPECT_EQ(junit_xml({mixed_run()}), R"xml(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="omnishadow" tests="4" failures="1" errors="1" skipped="1">
  <testsuite name="llvmpipe, 4.5 (gl on egl)" tests="4" failures="1" errors="1" skipped="1">
    <testcase classname="hall" name="cube">
      <system-out>error 0.370%, edge 0.330%, leak 0.000%, acne 0.040%, seam 0.000%, wrong 0.200%, shadow_pass 12.3 ms</system-out>
    </testcase>
    <testcase classname="hall" name="atlas">
      <failure message="leak &lt; 1%">leak &lt; 1%&#10;&#34;second&#34; line</failure>
      <system-out>error 25.000%, edge 0.000%, leak 25.000%, acne 0.000%, seam 0.000%, wrong 0.000%</system-out>
    </testcase>
    <testcase classname="bars" name="cube">
      <error message="crashed">crashed</error>
    </testcase>
    <testcase classname="bars" name="layers">
      <skipped message="geometry shaders">geometry shaders</skipped>
    </testcase>
  </testsuite>
</testsuites>
)xml");
}

TEST(Summary, PutsFailuresBeforeTheTable) {
  const std::string text = summary_markdown({mixed_run()});
  EXPECT_TRUE(text.starts_with("## omnishadow: 4 cases: 1 failed, 1 crashed, 1 passed, 1 unsupported\n"));
  const std::size_t table = text.find("| hall | atlas | **fail** | 25.000% |");
  ASSERT_NE(table, std::string::npos);
  EXPECT_LT(text.find("- **hall / atlas**: leak &lt; 1% \"second\" line\n"), table);
}

TEST(Summary, FitsAJobSummaryWhateverFails) {
  RunResult run;
  for (int i = 0; i < 300; ++i) {
    run.results.push_back(
        {.scene = std::to_string(i), .status = Status::fail, .messages = {std::string(9000, '&')}});
  }
  const std::string text = summary_markdown({run});
  EXPECT_LT(text.size(), 1U << 20);
  EXPECT_TRUE(text.contains("200 more are in report.html"));
}

}  // namespace
}  // namespace omnishadow
