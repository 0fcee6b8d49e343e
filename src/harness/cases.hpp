#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/workbench.hpp"
#include "result/result.hpp"

namespace omnishadow {

/// One scene through one technique.
struct Case {
  SceneEntry scene;
  std::string technique;
  bool named = false;  ///< The user asked for this technique, so a context that cannot run it is an error.
};

/// Part `index` of `count`, from 1.
struct Shard {
  int index = 1;
  int count = 1;
};

enum class Defaults { presets, presets_and_budgets };

/// Each scene with each of `techniques` or, with none, with the defaults. Throws InputError.
std::vector<Case> plan_cases(const std::vector<SceneEntry>& scenes,
                             const std::vector<std::string>& techniques, Defaults defaults,
                             const Setup& setup);

/// Every `count`th item, so that the shards cost about the same. Throws InputError if that leaves none.
std::vector<std::size_t> shard_indices(std::size_t items, Shard shard);

template <class Item>
std::vector<Item> take_shard(const std::vector<Item>& items, Shard shard) {
  std::vector<Item> taken;
  for (const std::size_t index : shard_indices(items.size(), shard)) taken.push_back(items[index]);
  return taken;
}

/// All that came of some cases.
struct Findings {
  RunResult run;                            ///< In the order of the cases. One that met an error is left out.
  std::vector<std::string> input_errors;    ///< Each once.
  std::vector<std::string> context_errors;  ///< Also for each named technique that is unsupported.
  /// Those left out, as failures, so that no report of this run looks green.
  std::vector<CaseResult> not_run;

  /// Notes that an error kept a case from running. `errors` is one of the lists above.
  void skip(CaseResult result, std::vector<std::string>& errors, const std::string& error);
  /// `run` with the cases that were left out.
  RunResult whole_run() const;
};

/// Fills in a result that already names its scene and technique. The case's scene is open.
/// Unsupported and RenderError become the result's status.
using CaseWork = std::function<void(Workbench&, const Case&, CaseResult&)>;

/// Does `work` for each case in worker processes, showing progress. `command` names the result.
Findings run_cases(const std::string& command, const std::vector<Case>& cases, const Setup& setup,
                   const CaseWork& work);

/// Turns each `unsupported` into a failure.
void require_all(RunResult& run);

}  // namespace omnishadow
