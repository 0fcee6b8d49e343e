#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "result/driver.hpp"

namespace omnishadow {

/// Fractions of the judged pixels.
struct Scores {
  double error = 0;
  double edge = 0;
  double leak = 0;
  double acne = 0;
  double seam = 0;
  double wrong = 0;
};

struct ScoreField {
  const char* name;
  double Scores::* value;
};

/// Each score's name and member, in the order in which they are shown.
constexpr std::array<ScoreField, 6> score_fields{{{"error", &Scores::error},
                                                  {"edge", &Scores::edge},
                                                  {"leak", &Scores::leak},
                                                  {"acne", &Scores::acne},
                                                  {"seam", &Scores::seam},
                                                  {"wrong", &Scores::wrong}}};

struct Pixel {
  int x = 0;
  int y = 0;

  bool operator==(const Pixel&) const = default;
};

/// Pictures are files, named relative to the folder of the result file; empty where there is none.
struct LightResult {
  Scores scores;
  std::uint64_t judged = 0;
  Pixel worst;  ///< Where the error is densest.
  std::string golden;
  std::string mask;
  std::string diff;
};

/// One phase of one technique, in milliseconds.
struct PhaseTime {
  std::string phase;  ///< `shadow_pass`, `sampling` or `frame`.
  double median = 0;
  double low = 0;  ///< With `high`, a 99% interval for the median.
  double high = 0;
  double cpu = 0;  ///< The process's CPU time, on all threads.
  Counters counters;
};

enum class Status { pass, fail, unsupported, crashed, unbudgeted };

/// One scene through one technique.
struct CaseResult {
  std::string scene;
  std::string description;
  std::uint64_t triangles = 0;
  int lights = 0;
  std::string technique;  ///< As typed.
  Status status = Status::unbudgeted;
  std::vector<std::string> messages;  ///< Why it failed or crashed, or the feature that is missing.
  std::optional<Scores> scores;
  std::optional<Scores> budget;
  std::vector<LightResult> per_light;
  std::vector<PhaseTime> times;
  ShaderOrigin shaders;
  std::string shaded;
  std::string shadow_map;
};

struct Comparison {
  std::string scene;
  std::string phase;
  std::string baseline;
  std::string technique;
  double ratio = 1;  ///< The technique's time over the baseline's, inside a 99% interval.
  double low = 1;
  double high = 1;
  std::string verdict;               ///< `faster`, `slower`, `same` or `inconclusive`.
  std::vector<std::string> differs;  ///< The keys in which the technique differs from the baseline.
};

/// One technique at one value of a swept key.
struct SweepPoint {
  std::string scene;
  std::string technique;  ///< Without the swept key.
  std::string key;
  std::string value;
  double error = 0;
  std::vector<PhaseTime> times;
};

/// What one command found on one driver: the content of `results.json`.
struct RunResult {
  std::string command;
  std::optional<ContextInfo> context;  ///< None for `score`, which needs no GL.
  std::vector<CaseResult> results;
  std::vector<Comparison> comparisons;
  std::vector<SweepPoint> sweeps;
  std::vector<std::string> notes;
};

}  // namespace omnishadow
