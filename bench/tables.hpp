#pragma once

#include <string>

#include "bench/compare.hpp"
#include "bench/record.hpp"
#include "bench/tune.hpp"

// What `bench`, `compare` and `tune` print.

namespace omnishadow::bench {

/// For each scene a table of times, ratios and counters; then the failures and the notes.
std::string bench_text(const BenchResult& result, bool color);

std::string changes_text(const Changes& changes, const CompareOptions& options, bool color);

/// The frontier and what was chosen. The last line is the spec alone.
std::string tuning_text(const Tuning& tuning, const TuneRequest& request, const ContextInfo& context,
                        bool color);

}  // namespace omnishadow::bench
