#pragma once

#include <chrono>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "result/result.hpp"

namespace omnishadow {

/// True if `stream` is a terminal that shows colour, and NO_COLOR is unset or empty.
bool wants_color(std::FILE* stream);

/// What `run`, `validate`, `score` and `report` print: for each driver its name, its table and its notes,
/// then why each failure failed, then the count of each status.
std::string terminal_report(const std::vector<RunResult>& runs, bool color);

/// Progress of long work. On a terminal it is one line that rewrites itself and is gone at the end; in a log,
/// a line every ten seconds. Quick work prints nothing.
class Progress {
 public:
  Progress(std::string label, std::size_t total, std::FILE* stream = stderr);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `done` of the total are finished, and `current` is under way or was the last.
  void update(std::size_t done, std::string_view current = {});
  /// Takes the line away until the next update, so that something else can be printed.
  void clear();

 private:
  std::string label_;
  std::size_t total_;
  std::FILE* stream_;
  bool terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace omnishadow
