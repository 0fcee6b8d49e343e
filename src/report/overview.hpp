#pragma once

#include <string>
#include <vector>

#include "report/table.hpp"
#include "result/result.hpp"

// What the terminal, Markdown and JUnit writers all say, before each escapes it in its own way.
namespace omnishadow {

/// Failed or crashed.
bool is_failure(const CaseResult& result);

/// `A`, `B` and so on: how tables refer to one of several runs.
std::string run_letter(std::size_t index);

/// The run's driver in words, after its letter where there are several runs.
std::string run_title(const std::vector<RunResult>& runs, std::size_t index);

/// A row for each case. One run shows every score and time; several show error and time side by side.
Table overview_table(const std::vector<RunResult>& runs);

/// Why a case failed or crashed.
struct Finding {
  std::string subject;  ///< `hall / cube`, and the run's letter where there are several.
  std::vector<std::string> lines;
};

std::vector<Finding> failure_findings(const std::vector<RunResult>& runs);

/// The runs' notes, the features that were missing, and what was said of cases that did not fail; each once.
std::vector<std::string> remarks(const std::vector<RunResult>& runs);

/// `12 cases: 2 failed, 9 passed, 1 unsupported`.
std::string tally_text(const std::vector<RunResult>& runs);

}  // namespace omnishadow
