#pragma once

#include <optional>
#include <span>
#include <string>

#include "golden/budget.hpp"

namespace omnishadow {

/// A first budget with more `leak` and `acne` than this is likelier a fault than a baseline.
constexpr double first_budget_limit = 0.01;

/// What may be recorded, besides a sound first budget or a better one.
struct Consent {
  bool accept = false;  ///< A worse one, or a poor first one.
  bool reset = false;   ///< One that is within the margin.
};

/// What should become of one budget.
struct Review {
  enum class Verdict { keep, record, refuse };
  Verdict verdict = Verdict::keep;
  Budget budget;        ///< The one to record.
  std::string message;  ///< Old and new, unless it is kept.
};

/// Weighs what a technique scores now, on the scene with this `hash`, against its recorded budget, if any.
Review review_budget(const Budget* recorded, std::span<const MaskScore> lights, const std::string& hash,
                     Consent consent, std::span<const double> snapping = {});

}  // namespace omnishadow
