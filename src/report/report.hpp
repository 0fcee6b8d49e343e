#pragma once

#include <filesystem>
#include <vector>

#include "result/result.hpp"

namespace omnishadow {

/// Writes results.json, junit.xml, summary.md and report.html into `out`, where the runs' pictures lie.
/// Each run is one driver. Throws InputError.
void write_report(const std::filesystem::path& out, const std::vector<RunResult>& runs);

/// Reads result files into one run for each driver, and copies their pictures into `out`, ready for
/// `write_report`. Files of one driver that differ on a case stay apart, as two runs to set side by side.
/// Throws InputError for a file that is no result.
std::vector<RunResult> merge_results(const std::vector<std::filesystem::path>& files,
                                     const std::filesystem::path& out);

}  // namespace omnishadow
