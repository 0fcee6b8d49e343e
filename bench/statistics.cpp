#include "bench/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace omnishadow::bench {
namespace {

constexpr std::array<std::size_t, 5> early_looks{16, 32, 64, 128, 256};
constexpr double risk_of_a_look = total_risk / 10;

/// Student's t at 99%, two-sided, for 1 to 6 degrees of freedom.
constexpr std::array student_99{63.657, 9.925, 5.841, 4.604, 4.032, 3.707};

/// The largest k for which the k-th smallest and k-th largest of `count` values miss their median with a
/// chance of at most `risk`; 0 if even the extremes do not. The number of values under the median is
/// binomial.
std::size_t bounding_rank(std::size_t count, double risk) {
  const auto n = static_cast<double>(count);
  double log_chance = -n * std::log(2.0);
  double tail = 0;
  for (std::size_t rank = 0;; ++rank) {
    tail += std::exp(log_chance);
    if (2 * tail > risk) return rank;
    const auto k = static_cast<double>(rank);
    log_chance += std::log((n - k) / (k + 1));
  }
}

Interval student_interval(const std::vector<double>& values, double middle) {
  const auto n = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / n;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const double reach =
      student_99[std::min(values.size() - 2, student_99.size() - 1)] * std::sqrt(squares / (n - 1) / n);
  return {middle, std::min(middle, mean - reach), std::max(middle, mean + reach)};
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

Interval median_interval(std::vector<double> values, double risk, double unknown) {
  const double middle = median(values);
  if (values.size() == 1) return {middle, middle - unknown, middle + unknown};
  const std::size_t rank = bounding_rank(values.size(), risk);
  if (rank == 0) return student_interval(values, middle);
  std::ranges::sort(values);
  return {middle, values[rank - 1], values[values.size() - rank]};
}

Interval positive_interval(std::span<const double> values, double risk) {
  const double widest = std::log(100.0);
  std::vector<double> logs;
  for (const double value : values) logs.push_back(std::log(value));
  const auto [middle, low, high] = median_interval(std::move(logs), risk, widest);
  return {std::exp(middle), std::exp(std::max(low, middle - widest)),
          std::exp(std::min(high, middle + widest))};
}

Interval ratio_interval(std::span<const double> over, std::span<const double> under, double risk) {
  std::vector<double> ratios(over.size());
  std::ranges::transform(over, under, ratios.begin(), std::divides{});
  return positive_interval(ratios, risk);
}

Interval difference_interval(std::span<const double> more, std::span<const double> less, double risk) {
  std::vector<double> differences(more.size());
  std::ranges::transform(more, less, differences.begin(), std::minus{});
  return median_interval(std::move(differences), risk, std::max(more.front(), less.front()));
}

std::string_view verdict_of(const Interval& ratio) {
  if (ratio.high < 0.99) return "faster";
  if (ratio.low > 1.01) return "slower";
  if (ratio.low >= 0.97 && ratio.high <= 1.03) return "same";
  return "inconclusive";
}

std::optional<double> early_risk(std::size_t rounds) {
  if (std::ranges::binary_search(early_looks, rounds)) return risk_of_a_look;
  return std::nullopt;
}

double final_risk(std::size_t rounds) {
  const auto passed = std::ranges::lower_bound(early_looks, rounds) - early_looks.begin();
  return total_risk - static_cast<double>(passed) * risk_of_a_look;
}

}  // namespace omnishadow::bench
