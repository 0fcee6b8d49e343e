#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace omnishadow::bench {

/// An estimate inside its confidence interval.
struct Interval {
  double middle = 0;
  double low = 0;
  double high = 0;
};

/// The chance that an interval misses, over all the looks of one measurement.
constexpr double total_risk = 0.01;

/// `values` is not empty, here and below.
double median(std::vector<double> values);

/// The median, in an interval that misses with a chance of at most `risk`. Its ends are two of the values,
/// which assumes nothing of their distribution. Where they are too few for that (under 8, at 1%), it is
/// Student's 99% interval. One value has no interval: it is given as reaching `unknown` to either side.
Interval median_interval(std::vector<double> values, double risk, double unknown);

/// `median_interval` for positive values, on a log scale. It reaches at most a hundredfold to either side.
Interval positive_interval(std::span<const double> values, double risk);

/// The median of `over[i] / under[i]`: each pair was measured in one round, so slow drift cancels.
Interval ratio_interval(std::span<const double> over, std::span<const double> under, double risk);

/// The median of `more[i] - less[i]`.
Interval difference_interval(std::span<const double> more, std::span<const double> less, double risk);

/// `faster` or `slower` if the ratio's interval lies wholly more than 1% from 1, else `same` if it lies
/// within 3% of 1, else `inconclusive`.
std::string_view verdict_of(const Interval& ratio);

// Looking at an interval after every round, and stopping when it pleases, would miss far more often than it
// claims. So a measurement may stop early only at a few counts of rounds, each of which spends a part of
// `total_risk`, and the last look gets the rest (a group-sequential design, with a Bonferroni bound).

/// The risk of the early look after this many rounds, if there is one.
std::optional<double> early_risk(std::size_t rounds);

/// The risk that is left for a measurement that runs out of time or rounds after this many.
double final_risk(std::size_t rounds);

}  // namespace omnishadow::bench
