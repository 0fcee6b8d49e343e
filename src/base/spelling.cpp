#include "base/spelling.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/format.h>

namespace omnishadow {
namespace {

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

// Optimal string alignment distance: a swap of two neighbours is one slip, like any other.
std::size_t slips_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> nearest_word(std::string_view word, const std::vector<std::string>& choices) {
  if (choices.empty()) return {};
  // Someone who types the start of a word, or runs on past its end, means that word.
  const auto distance = [&](std::string_view choice) {
    const bool stem =
        word.size() >= 3 && choice.size() >= 3 && (choice.starts_with(word) || word.starts_with(choice));
    const std::size_t slips = slips_between(word, choice);
    return std::pair(stem ? std::min<std::size_t>(slips, 1) : slips, slips);
  };
  const std::string& nearest = *std::ranges::min_element(choices, {}, distance);
  if (2 * distance(nearest).first > std::max(word.size(), nearest.size())) return {};
  return nearest;
}

std::string unknown_word(std::string_view what, std::string_view word,
                         const std::vector<std::string>& choices) {
  std::string message = fmt::format("unknown {} \"{}\"", what, word);
  const std::optional<std::string> nearest = nearest_word(word, choices);
  if (nearest) message += fmt::format("; did you mean \"{}\"?", *nearest);
  if (!choices.empty() && choices.size() <= (nearest ? 12 : 40))
    message += fmt::format(" (one of: {})", fmt::join(choices, ", "));
  return message;
}

}  // namespace omnishadow
