#include "render/shader_set.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"

namespace omnishadow {

const std::map<std::string_view, std::string_view>& built_in_shaders();

ShaderSet::ShaderSet(const std::filesystem::path& folder) {
  std::string all;
  for (const auto& [name, text] : built_in_shaders()) {
    if (!folder.empty() && is_directory(folder) && !exists(folder / name)) {
      throw InputError(
          fmt::format("{} has no {}; if it is from another release, copy shaders/ afresh and redo your edits",
                      folder.string(), name));
    }
    gl::SourceFile& file = files_[std::string(name)];
    file = folder.empty() ? gl::SourceFile{"shaders/" + std::string(name), std::string(text)}
                          : read_shader(folder / name);
    all += std::string(name) + '\0' + file.text + '\0';
  }
  origin_ = {folder.empty() ? "built-in" : folder.string(), hash_of(all)};
}

bool ShaderSet::edits(std::string_view prefix) const {
  return std::ranges::any_of(files_, [&](const auto& entry) {
    return entry.first.starts_with(prefix) && entry.second.text != built_in_shaders().at(entry.first);
  });
}

gl::SourceFile read_shader(const std::filesystem::path& path) {
  std::string text = read_file(path);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::erase(text, '\r');
  return {path.string(), text};
}

}  // namespace omnishadow
