#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "golden/budget.hpp"

namespace omnishadow {

constexpr int golden_format = 1;

/// The content of `golden.json`.
struct GoldenRecord {
  std::string source;  ///< The scene's file, relative to the record's folder.
  std::string hash;    ///< The `truth_hash` of the scene that the masks show.
  int lights = 0;
  std::vector<std::string> notes;         ///< What the tracer had to say.
  std::map<std::string, Budget> budgets;  ///< By canonical spec.
  std::map<std::string, Budget> engines;  ///< By the name given to `score`.
};

/// One line for each light of each budget, so that a diff shows what moved.
std::string record_json(const GoldenRecord& record);

/// Throws InputError, naming `source`, for a damaged record or a newer format.
GoldenRecord parse_record(std::string_view json, std::string_view source);

}  // namespace omnishadow
