#include "report/picture_files.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace omnishadow {

std::optional<PictureFile> read_picture(const std::filesystem::path& folder, const std::string& name) {
  const std::filesystem::path relative = std::filesystem::path(name).lexically_normal();
  std::error_code ignored;
  if (relative.empty() || relative.is_absolute() || *relative.begin() == ".." ||
      !std::filesystem::is_regular_file(folder / relative, ignored)) {
    return std::nullopt;
  }
  std::string bytes = read_file(folder / relative);
  if (bytes.starts_with("\x89PNG")) return PictureFile{std::move(bytes), "png"};
  if (bytes.starts_with("\xFF\xD8\xFF")) return PictureFile{std::move(bytes), "jpeg"};
  return std::nullopt;
}

std::vector<std::vector<std::string*>> picture_sets(CaseResult& result) {
  std::vector<LightResult*> lights;
  for (LightResult& light : result.per_light) {
    if (!light.golden.empty() || !light.mask.empty() || !light.diff.empty()) lights.push_back(&light);
  }
  std::ranges::stable_sort(lights, std::greater{},
                           [](const LightResult* light) { return light->scores.error; });
  std::vector<std::vector<std::string*>> sets;
  sets.reserve(lights.size() + 1);
  for (LightResult* light : lights) sets.push_back({&light->golden, &light->mask, &light->diff});
  sets.insert(sets.begin() + (sets.empty() ? 0 : 1), {&result.shaded, &result.shadow_map});
  return sets;
}

}  // namespace omnishadow
