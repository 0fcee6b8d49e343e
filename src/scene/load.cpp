#include "scene/load.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/spelling.hpp"
#include "scene/fields.hpp"
#include "scene/scene_file.hpp"
#include "scene/staging.hpp"

namespace omnishadow {
namespace {

bool is_scene_file(const std::filesystem::path& file) { return extension_of(file) == ".toml"; }

SceneEntry entry_of_file(const std::filesystem::path& file) {
  require_file(file);
  if (is_scene_file(file)) return read_scene_entry(read_file(file), file);
  return {.file = file, .name = file.stem().string()};
}

// A bundled scene is named after its file, so that finding one parses no other.
std::vector<std::string> bundled_names() {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(data_folder() / "scenes", error)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

SceneEntry bundled_entry(const std::string& name) {
  return entry_of_file(data_folder() / "scenes" / (name + ".toml"));
}

SceneSource source_of_model(const std::filesystem::path& file) {
  SceneSource source{.entry = entry_of_file(file)};
  const auto model = std::make_shared<const Model>(load_model(file));
  source.objects.push_back({.model = model, .name = file.filename().string()});
  source.notes = model->notes;
  return source;
}

Scene build_scene(SceneSource source, std::optional<glm::ivec2> size) {
  try {
    if (!source.setting.camera) source.setting = stage_model(source.objects.front(), source.notes);
    if (size && source.setting.camera) source.setting.camera->thing.size = *size;
    Scene scene = flatten(source.objects, source.setting);
    scene.name = source.entry.name;
    scene.file = source.entry.file;
    scene.description = source.entry.description;
    scene.shadow_size = source.entry.shadow_size;
    scene.notes = std::move(source.notes);
    return scene;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", source.entry.file.string(), error.what()));
  }
}

}  // namespace

std::vector<SceneEntry> bundled_scenes() {
  std::vector<SceneEntry> entries;
  for (const std::string& name : bundled_names()) entries.push_back(bundled_entry(name));
  return entries;
}

SceneEntry find_scene(std::string_view name_or_path) {
  const std::filesystem::path file(name_or_path);
  if (file.has_parent_path() || file.has_extension()) return entry_of_file(file);
  const std::vector<std::string> names = bundled_names();
  if (!std::ranges::contains(names, name_or_path))
    throw InputError(unknown_word("scene", name_or_path, names));
  return bundled_entry(file.string());
}

Scene load_scene(const std::filesystem::path& file, std::optional<glm::ivec2> size) {
  return build_scene(is_scene_file(file) ? read_scene_file(read_file(file), file) : source_of_model(file),
                     size);
}

Scene parse_scene(std::string_view toml, const std::filesystem::path& file) {
  return build_scene(read_scene_file(toml, file), {});
}

}  // namespace omnishadow
