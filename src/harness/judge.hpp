#pragma once

#include <string>
#include <vector>

#include "harness/cases.hpp"

// The work of `validate`, `run` and `score`, each for one case in a worker.

namespace omnishadow {

/// Holds a technique to its budget, or to that of the spec `against`. A missing or stale golden or budget
/// fails.
void validate_case(Workbench& workbench, const Case& job, const std::string& against, CaseResult& result);

/// Scores a technique, and holds it to its budget where it has one that is up to date.
void score_case(Workbench& workbench, const Case& job, CaseResult& result);

struct OutsideMasks {
  std::vector<std::string> files;  ///< One for each light.
  std::string name;                ///< Of the budget to hold them to; empty for none.
  bool accept = false;             ///< Record their scores as that budget.
};

/// Scores masks from another renderer. Needs no GL.
void score_outside_masks(Workbench& workbench, const Case& job, const OutsideMasks& masks,
                         CaseResult& result);

}  // namespace omnishadow
