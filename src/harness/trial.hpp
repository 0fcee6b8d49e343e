#pragma once

#include <memory>
#include <string>
#include <vector>

#include "golden/gate.hpp"
#include "harness/cases.hpp"
#include "report/pictures.hpp"

namespace omnishadow {

/// A mask for each light of the workbench's scene, with its score.
class Trial {
 public:
  /// Draws a technique. Throws Unsupported, RenderError or InputError.
  Trial(Workbench& workbench, const Spec& spec);
  /// Takes masks made elsewhere.
  Trial(Workbench& workbench, std::vector<Image> masks);

  const std::vector<MaskScore>& scores() const { return scores_; }

  /// Sets the result's scores and shaders.
  void describe(CaseResult& result) const;

  /// Sets the result's budget, status and messages, and returns the lights that are over.
  std::vector<int> hold_to(const Budget& budget, CaseResult& result) const;

  /// Has the pictures for the report written, and those of `named_lights` under names that a person can find.
  void keep_pictures(CaseResult& result, std::vector<int> named_lights);

 private:
  Workbench& workbench_;
  std::unique_ptr<Renderer> renderer_;
  std::vector<Image> masks_;
  std::vector<MaskScore> scores_;
};

}  // namespace omnishadow
