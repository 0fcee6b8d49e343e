#include "harness/setup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "golden/folder.hpp"
#include "spec/spec.hpp"

namespace omnishadow {
namespace {

std::string for_the_shell(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter > 127 || std::string_view("-_./:=,+@").contains(letter);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

std::vector<SceneEntry> find_scenes(const std::vector<std::string>& names) {
  if (names.empty()) return bundled_scenes();
  std::vector<SceneEntry> scenes;
  for (const std::string& name : names) {
    SceneEntry scene = find_scene(name);
    const auto twin = std::ranges::find(scenes, scene.name, &SceneEntry::name);
    if (twin == scenes.end()) {
      scenes.push_back(std::move(scene));
    } else if (!equivalent(twin->file, scene.file)) {
      throw InputError(
          fmt::format("{} and {} are both named \"{}\", so they would share goldens and results; "
                      "rename one, or give it a `name` key",
                      twin->file.string(), scene.file.string(), scene.name));
    }
  }
  return scenes;
}

std::vector<std::string> default_techniques() {
  std::vector<std::string> names;
  for (const Preset& preset : presets()) {
    if (preset.name != "none") names.push_back(preset.name);
  }
  return names;
}

std::string command_line(std::string_view verb, const SceneEntry& scene,
                         const std::vector<std::string>& words, const Setup& setup) {
  std::string line = fmt::format("omnishadow {} {}", verb,
                                 for_the_shell(is_bundled(scene) ? scene.name : scene.file.string()));
  for (const std::string& word : words) line += " " + for_the_shell(word);
  return setup.golden.empty() ? line : line + " --golden " + for_the_shell(setup.golden);
}

}  // namespace omnishadow
