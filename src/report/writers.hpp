#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "result/result.hpp"

// The text of each file of a report.
namespace omnishadow {

/// One run as `result_json` has it. Several share one `results` list, in which each case's `run` is an index
/// into `runs`, which holds all else.
std::string runs_json(const std::vector<RunResult>& runs);
/// The inverse. Throws InputError, naming `source`.
std::vector<RunResult> parse_runs(std::string_view json, std::string_view source);

/// A suite for each run, and a test for each case.
std::string junit_xml(const std::vector<RunResult>& runs);

std::string summary_markdown(const std::vector<RunResult>& runs);

/// What mail and most artifact viewers take.
constexpr std::size_t page_bytes = 14'500'000;

/// The page, with the pictures under `folder` inside it. Where they would take it past `most_bytes`, those of
/// failures come first, and the page says how many were left out.
std::string report_page(std::vector<RunResult> runs, const std::filesystem::path& folder,
                        std::size_t most_bytes = page_bytes);

}  // namespace omnishadow
