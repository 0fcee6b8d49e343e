#include "harness/workers.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/error.hpp"

namespace omnishadow {
namespace {

using testing::HasSubstr;
using Kind = Outcome::Kind;

std::vector<Outcome> outcomes_of(const std::vector<Task>& tasks, const WorkerOptions& options = {}) {
  std::vector<Outcome> outcomes(tasks.size(), {Kind::failed, "never finished"});
  run_tasks(tasks, options, [&](std::size_t index, const Outcome& outcome) { outcomes[index] = outcome; });
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a worker is left";
  return outcomes;
}

std::string own_pid() { return std::to_string(getpid()); }

std::string die() {
  std::raise(SIGTERM);
  return "survived";
}

TEST(Workers, AGroupSharesAProcessAndJobsDoNot) {
  const auto outcomes = outcomes_of({{0, own_pid}, {1, own_pid}, {0, own_pid}}, {.jobs = 2});
  EXPECT_EQ(outcomes[0].text, outcomes[2].text);
  EXPECT_NE(outcomes[0].text, outcomes[1].text);
  EXPECT_NE(outcomes[0].text, own_pid());
}

TEST(Workers, ReturnLargeResultsWhole) {
  std::string large(3'000'000, '\0');
  for (std::size_t index = 0; index < large.size(); ++index) large[index] = static_cast<char>(index % 251);
  EXPECT_TRUE(run_isolated([&] { return large; }, {}) == large);
}

TEST(Workers, ACrashCostsOneTaskAndNamesItsStep) {
  const auto crash = [] {
    now_doing("drawing");
    return die();
  };
  const auto outcomes =
      outcomes_of({{0, own_pid}, {0, crash}, {0, []() -> std::string { _exit(0); }}, {0, own_pid}});
  EXPECT_EQ(outcomes[0].kind, Kind::done);
  EXPECT_EQ(outcomes[1].kind, Kind::crashed);
  EXPECT_THAT(outcomes[1].text, HasSubstr("signal 15 (Terminated) while drawing"));
  EXPECT_EQ(outcomes[2].kind, Kind::crashed);
  EXPECT_EQ(outcomes[3].kind, Kind::done);
}

TEST(Workers, ACrashInASharedStepEndsOnlyThatGroup) {
  const auto crash = [] {
    now_doing("loading", Scope::group);
    return die();
  };
  const auto outcomes = outcomes_of({{0, crash}, {0, own_pid}, {1, own_pid}});
  EXPECT_THAT(outcomes[1].text, HasSubstr("while loading"));
  EXPECT_EQ(outcomes[2].kind, Kind::done);
}

TEST(Workers, AHangIsStopped) {
  const auto hang = [] { return std::to_string(pause()); };
  const auto outcomes = outcomes_of({{0, hang}, {0, own_pid}}, {.timeout = 1});
  EXPECT_EQ(outcomes[0].kind, Kind::crashed);
  EXPECT_THAT(outcomes[0].text, HasSubstr("--timeout"));
  EXPECT_EQ(outcomes[1].kind, Kind::done);
}

TEST(Workers, ErrorsKeepTheirType) {
  EXPECT_THROW(run_isolated([]() -> std::string { throw InputError("a"); }, {}), InputError);
  EXPECT_THROW(run_isolated([]() -> std::string { throw ContextError("b"); }, {}), ContextError);
  EXPECT_THROW(run_isolated([]() -> std::string { throw Unsupported("c"); }, {}), Unsupported);
  EXPECT_THROW(run_isolated([]() -> std::string { throw RenderError("d"); }, {}), RenderError);
  EXPECT_THROW(run_isolated([]() -> std::string { throw std::bad_alloc(); }, {}), Crashed);
}

}  // namespace
}  // namespace omnishadow
