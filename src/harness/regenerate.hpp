#pragma once

#include <map>
#include <string>

#include "golden/review.hpp"
#include "harness/trial.hpp"

// The work of `golden`, in a worker. Each function tells what it changed in the result's messages, says
// nothing where nothing changed, and fails the result where a change was due but not made.

namespace omnishadow {

struct Regeneration {
  bool check = false;  ///< Write nothing.
  Consent consent;
};

/// Retraces the open scene and rewrites the masks that changed, leaving pictures of each change in `out`.
/// Throws InputError if the folder is another scene's.
void regenerate_masks(Workbench& workbench, const SceneEntry& entry, const Regeneration& how,
                      CaseResult& result);

/// Draws the case's technique and reviews its budget. The scene's masks come first.
void regenerate_budget(Workbench& workbench, const Case& job, const Regeneration& how, CaseResult& result);

/// Reviews the budget under `key` on one shelf of the record, given a trial.
void record_budget(Workbench& workbench, std::map<std::string, Budget> GoldenRecord::* shelf,
                   const std::string& key, const Trial& trial, const Regeneration& how, CaseResult& result);

/// The specs and engines whose budgets are older than the scene's masks. Needs no worker.
std::vector<std::string> stale_budgets(const GoldenFolder& folder);

/// Removes a spec's or an engine's budget, and returns whether the scene had one. Needs no worker.
bool drop_budget(const GoldenFolder& folder, const SceneEntry& entry, const std::string& name);

}  // namespace omnishadow
