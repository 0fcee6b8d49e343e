#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/cases.hpp"
#include "harness/setup.hpp"

// A command is one file that returns a Command, and one row of the table in main.cpp. Only parse.cpp sees
// CLI11.

namespace omnishadow::cli {

/// The options that several commands take.
enum class Shared {
  techniques,     ///< -t
  context,        ///< --api, --platform, --device
  size,           ///< --size
  out,            ///< --out
  golden,         ///< --golden
  shaders,        ///< --shaders
  json,           ///< --json
  require_all,    ///< --require-all
  jobs,           ///< --jobs
  timeout,        ///< --timeout
  shard,          ///< --shard
  subpixel_bits,  ///< --subpixel-bits
};

/// The shared options, checked and resolved.
struct Options {
  std::vector<std::string> arguments;   ///< The words that are no option.
  std::vector<std::string> techniques;  ///< As typed, and known to parse; empty where there was no -t.
  Setup setup;
  bool json = false;  ///< Then stdout gets the JSON and nothing else.
  bool require_all = false;
  Shard shard;
};

/// An option of one command alone. `target` holds the default, and must live as long as the command: point
/// into a shared_ptr that `run` captures. A `bool` is a flag, and a vector may be repeated.
struct Option {
  std::string name;   ///< Such as `--time`.
  std::string value;  ///< Such as `SECONDS`; empty for a flag.
  std::string help;
  std::variant<bool*, int*, double*, std::optional<double>*, std::string*, std::vector<std::string>*> target;
};

struct Arguments {
  std::string name;  ///< Such as `SCENE`; empty if the command takes none.
  std::string help;
  int least = 0;
  int most = -1;  ///< -1 for any number.
};

inline Arguments scene_arguments() {
  return {"SCENE", "A bundled scene's name, or a scene or model file (default: all bundled scenes)"};
}
inline Arguments one_scene_argument() {
  return {"SCENE", "A bundled scene's name, or a scene or model file", 1, 1};
}

struct Command {
  std::string name;  ///< One word, or two as in `export scene`.
  std::string summary;
  Arguments arguments;
  std::vector<Shared> shared;
  std::vector<Option> options;
  std::vector<std::string> examples;  ///< Whole command lines, for --help.
  /// Returns the exit status. What it throws is printed, and becomes the status that its type states.
  std::function<int(const Options&)> run;
};

enum ExitStatus : int { exit_passed = 0, exit_failed = 1, exit_bad_input = 2, exit_no_context = 3 };

/// The status where both apply: the lowest above 0.
inline int combine_status(int a, int b) { return a == 0 || b == 0 ? a + b : std::min(a, b); }

Command run_command();
Command validate_command();
Command golden_command();
Command bench_command();
Command compare_command();
Command render_command();
Command score_command();
Command tune_command();
Command export_scene_command();
Command export_shaders_command();
Command report_command();
Command info_command();
Command list_command();

}  // namespace omnishadow::cli
