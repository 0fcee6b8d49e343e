#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include "harness/workers.hpp"
#include "result/driver.hpp"
#include "scene/load.hpp"

namespace omnishadow {

/// What all the cases of one command share.
struct Setup {
  ContextRequest context;
  std::optional<glm::ivec2> size;  ///< Replaces each scene's image size.
  std::filesystem::path out = "out";
  std::filesystem::path golden;      ///< Empty for the default.
  std::filesystem::path shaders;     ///< Empty for the built-in ones.
  std::optional<int> subpixel_bits;  ///< For the gate's margin, in place of what the driver reports.
  WorkerOptions workers;
};

/// The scenes that a user named, or all the bundled ones. One named twice is taken once.
/// Throws InputError, also for two scenes of one name.
std::vector<SceneEntry> find_scenes(const std::vector<std::string>& names);

/// Every preset but `none`.
std::vector<std::string> default_techniques();

/// A command line for the user to copy: `omnishadow VERB SCENE WORDS...`, with `--golden` if one was given.
std::string command_line(std::string_view verb, const SceneEntry& scene,
                         const std::vector<std::string>& words, const Setup& setup);

}  // namespace omnishadow
