#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "result/result.hpp"

namespace omnishadow {

/// The `format` of every result file that this version writes, and the newest that it reads.
constexpr int result_format = 1;

/// The word for a status in JSON and on screen.
std::string_view name_of(Status status);

/// The text of `results.json`. Bytes that are not UTF-8 become U+FFFD.
std::string result_json(const RunResult& run);

/// The inverse of `result_json`. Throws InputError, naming `source`, for anything else or a newer format.
RunResult parse_result(std::string_view json, std::string_view source = "result");

/// Reads a result file. Throws InputError.
RunResult read_result(const std::filesystem::path& file);

}  // namespace omnishadow
