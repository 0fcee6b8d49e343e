#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "harness/cases.hpp"

// How commands end: what they print, and their exit status.

namespace omnishadow::cli {

/// One message on stderr, after the program's name.
void print_error(std::string_view message);

/// Lines for a person to read: on stdout or, under --json, on stderr.
void print_lines(const std::vector<std::string>& lines, const Options& options);

/// `exit_failed` if a case failed or crashed.
int status_of(const RunResult& run);

/// Prints the errors, and returns the exit status of all that was found.
int conclude(const Findings& findings);

/// How a command shows its run.
struct Presentation {
  std::function<std::string(const RunResult&)> json;
  std::function<std::string(const RunResult&, bool color)> table;
  std::string json_file;  ///< Where the JSON goes beside the report, if anywhere.
};

/// Writes the report, prints the table or the JSON, and concludes.
int publish(Findings findings, const Options& options, const Presentation& presentation);
/// The same for a command that scores.
int publish(Findings findings, const Options& options);

/// Throws InputError for `none`, which has no budget.
void refuse_none(const std::vector<std::string>& techniques);

}  // namespace omnishadow::cli
