#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.hpp"

namespace omnishadow {

/// A scene's file and what can be told of it without loading its meshes.
struct SceneEntry {
  std::filesystem::path file;
  std::string name;
  std::string description;
  int shadow_size = 1024;
};

/// The bundled scenes, by name.
std::vector<SceneEntry> bundled_scenes();

/// Resolves a bundled scene's name, or the path of a scene or model file. Throws InputError.
SceneEntry find_scene(std::string_view name_or_path);

/// Loads a `.toml` scene or a bare model; `size` replaces the camera's. Throws InputError.
Scene load_scene(const std::filesystem::path& file, std::optional<glm::ivec2> size = {});

/// Loads a scene from TOML text as if it were the content of `file`, which need not exist.
Scene parse_scene(std::string_view toml, const std::filesystem::path& file);

}  // namespace omnishadow
