#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace omnishadow {

/// Appends those of `more` that `lines` lacks.
inline void add_new(std::vector<std::string>& lines, const std::vector<std::string>& more) {
  for (const std::string& line : more) {
    if (!std::ranges::contains(lines, line)) lines.push_back(line);
  }
}

}  // namespace omnishadow
