#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "scene/flatten.hpp"
#include "scene/load.hpp"

namespace omnishadow {

/// A scene before it is flattened.
struct SceneSource {
  SceneEntry entry;
  Setting setting;
  std::vector<Object> objects;
  std::vector<std::string> notes;
};

/// The top-level keys of a scene file with this text. Throws InputError.
SceneEntry read_scene_entry(std::string_view text, const std::filesystem::path& file);

/// The whole of it, with its models and cookies. Throws InputError.
SceneSource read_scene_file(std::string_view text, const std::filesystem::path& file);

}  // namespace omnishadow
