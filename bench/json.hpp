#pragma once

#include <string>
#include <string_view>

#include "bench/compare.hpp"
#include "bench/record.hpp"
#include "bench/tune.hpp"

namespace omnishadow::bench {

/// Google Benchmark's JSON, with the keys of `results.json` beside its own, so that `report` reads it too.
std::string bench_json(const BenchResult& result);

/// The inverse. Throws InputError, naming `source`, for anything else or a newer format.
BenchResult parse_bench(std::string_view json, std::string_view source = "result");

std::string changes_json(const Changes& changes);

std::string tuning_json(const Tuning& tuning, const std::string& scene, const ContextInfo& context);

}  // namespace omnishadow::bench
