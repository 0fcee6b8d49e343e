#include "golden/review.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "golden/gate.hpp"
#include "report/text.hpp"

namespace omnishadow {
namespace {

std::string old_and_new(const Budget* old, const Budget& now) {
  const auto text = [&](double Scores::* score) {
    return (old != nullptr ? percent_text(old->total().*score) + " -> " : "") +
           percent_text(now.total().*score);
  };
  return fmt::format("error {}, leak {}, acne {}", text(&Scores::error), text(&Scores::leak),
                     text(&Scores::acne));
}

/// Tightening one score must not loosen another, or a budget could creep up a margin at a time.
Budget no_looser_than(Budget budget, const Budget& old) {
  for (std::size_t light = 0; light < budget.lights.size(); ++light) {
    for (const ScoreField& field : score_fields) {
      double& score = budget.lights[light].scores.*field.value;
      score = std::min(score, old.lights[light].scores.*field.value);
    }
  }
  return budget;
}

}  // namespace

Review review_budget(const Budget* recorded, std::span<const MaskScore> lights, const std::string& hash,
                     Consent consent, std::span<const double> snapping) {
  using enum Review::Verdict;
  const Budget measured = budget_from(lights, hash);
  const std::string change = old_and_new(recorded, measured);
  if (recorded == nullptr) {
    const Scores total = measured.total();
    if (!consent.accept && total.leak + total.acne > first_budget_limit) {
      return {
          refuse, measured,
          fmt::format("a first budget with leak + acne above {:g}% ({})", first_budget_limit * 100, change)};
    }
    return {record, measured, fmt::format("a first budget ({})", change)};
  }

  const bool same_scene = recorded->hash == hash && recorded->lights.size() == lights.size();
  std::string worse;
  if (!same_scene) {
    worse = why_worse(measured, *recorded);
  } else if (const std::vector<Overrun> overruns = find_overruns(lights, *recorded, snapping);
             !overruns.empty()) {
    worse = overruns.front().message;
  }
  if (!worse.empty()) {
    return {consent.accept ? record : refuse, measured,
            fmt::format("a worse budget ({}; {})", change, worse)};
  }
  if (!same_scene) return {record, measured, fmt::format("a budget for the edited scene ({})", change)};
  if (consent.reset) return {record, measured, fmt::format("the budget afresh ({})", change)};
  if (why_worse(*recorded, measured).empty()) return {keep};
  return {record, no_looser_than(measured, *recorded), fmt::format("a tighter budget ({})", change)};
}

}  // namespace omnishadow
