#include "golden/folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "image/png.hpp"

namespace omnishadow {
namespace {

namespace fs = std::filesystem;

constexpr const char* record_file = "golden.json";

fs::path or_default(const fs::path& root) { return root.empty() ? "golden" : root; }
std::string mask_file(int light) { return fmt::format("light-{}.png", light); }
std::string seams_file(int light) { return fmt::format("seams-{}.png", light); }

bool is_there(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

fs::path real_path(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); }

fs::path path_from(const fs::path& folder, const fs::path& file) {
  return real_path(file).lexically_relative(real_path(folder));
}

/// The file that `stored`, a path in the record of `folder`, stands for, as seen from the working directory.
fs::path path_to(const fs::path& folder, const fs::path& stored) {
  return fs::proximate((real_path(folder) / stored).lexically_normal());
}

std::optional<GoldenRecord> record_in(const fs::path& folder) {
  const fs::path file = folder / record_file;
  if (!is_there(file)) return {};
  return parse_record(read_file(file), file.string());
}

bool holds_only_visibility(const Image& image) {
  unsigned strays = 0;
  for (const std::uint8_t value : image.bytes) {
    strays += static_cast<unsigned>(value != visibility::shadowed && value != visibility::not_judged &&
                                    value != visibility::lit);
  }
  return strays == 0;
}

std::set<fs::path> entries_of(const fs::path& folder) {
  std::error_code missing;
  const fs::directory_iterator entries(folder, missing);
  return {begin(entries), end(entries)};
}

void add_orphans_of(const fs::path& folder, bool has_scene, std::vector<std::string>& orphans) {
  const std::optional<GoldenRecord> record = record_in(folder);
  if (!has_scene) {
    const GoldenRecord known = record.value_or(GoldenRecord{});
    const fs::path source = path_to(folder, known.source);
    if (!record || !is_there(source) ||
        safe_file_name(find_scene(source.string()).name) != folder.filename()) {
      orphans.push_back(fmt::format("{}: no scene has this name{}", folder.string(),
                                    record ? "; it was traced from " + source.string() : ""));
      return;
    }
  }
  if (!record) return;
  std::set<fs::path> files = entries_of(folder);
  for (int light = 0; light < record->lights; ++light) {
    files.erase(folder / mask_file(light));
    files.erase(folder / seams_file(light));
  }
  for (const fs::path& file : files) {
    if (file.extension() == ".png") orphans.push_back(file.string() + ": the scene has no such light");
  }
}

}  // namespace

GoldenFolder::GoldenFolder(const fs::path& root, SceneEntry scene)
    : path_(or_default(root) / safe_file_name(scene.name)), scene_(std::move(scene)) {}

GoldenFolder GoldenFolder::for_reading(const fs::path& root, const SceneEntry& scene) {
  GoldenFolder own(root, scene);
  if (!root.empty() || is_there(own.path_ / record_file) || !is_bundled(scene)) return own;
  GoldenFolder bundled(data_folder() / "golden", scene);
  return is_there(bundled.path_ / record_file) ? bundled : own;
}

std::optional<GoldenRecord> GoldenFolder::read_record() const { return record_in(path_); }

void GoldenFolder::write_record(GoldenRecord record) const {
  if (!other_owner(record)) record.source = path_from(path_, scene_.file);
  const std::string text = record_json(record);
  const fs::path file = path_ / record_file;
  if (!is_there(file) || read_file(file) != text) write_file(file, text, Durable::yes);
}

std::optional<LightTruth> GoldenFolder::read_light(int light) const {
  try {
    LightTruth truth{read_image(path_ / mask_file(light), 1), read_image(path_ / seams_file(light), 1)};
    if (truth.golden.width != truth.seams.width || truth.golden.height != truth.seams.height) return {};
    if (!holds_only_visibility(truth.golden)) return {};
    return truth;
  } catch (const InputError&) {
    return {};
  }
}

void GoldenFolder::write_light(int light, const LightTruth& truth) const {
  write_png(path_ / mask_file(light), truth.golden, Durable::yes);
  write_png(path_ / seams_file(light), truth.seams, Durable::yes);
}

void GoldenFolder::remove_light(int light) const {
  std::error_code left_as_an_orphan;
  fs::remove(path_ / mask_file(light), left_as_an_orphan);
  fs::remove(path_ / seams_file(light), left_as_an_orphan);
}

std::optional<fs::path> GoldenFolder::other_owner(const GoldenRecord& record) const {
  fs::path source = path_to(path_, record.source);
  if (record.source.empty() || !is_there(source) || same_file(source, scene_.file)) return {};
  try {
    if (find_scene(source.string()).name != scene_.name) return {};
  } catch (const InputError&) {
    return source;  // A scene that cannot be read just now still owns its goldens.
  }
  return source;
}

std::string GoldenFolder::canonical_key(Spec spec) const {
  if (is_filter_file(spec.filter)) spec.filter = path_from(path_, spec.filter);
  return canonical(spec, scene_.shadow_size);
}

std::string GoldenFolder::budget_key(const GoldenRecord& record, const Spec& spec) const {
  std::string wanted = canonical_key(spec);
  if (record.budgets.contains(wanted)) return wanted;
  // A key's canonical spelling changes when a nearer preset is added.
  for (const auto& [key, budget] : record.budgets) {
    const std::optional<std::string> technique = technique_of(key);
    if (technique && canonical_key(parse_spec(*technique, scene_.shadow_size)) == wanted) return key;
  }
  return wanted;
}

std::optional<std::string> GoldenFolder::technique_of(const std::string& key) const {
  try {
    const Spec spec = parse_spec(key, scene_.shadow_size);
    return is_filter_file(spec.filter) ? with_key(key, "filter", path_to(path_, spec.filter).string()) : key;
  } catch (const InputError&) {
    return {};
  }
}

bool is_bundled(const SceneEntry& scene) {
  return same_file(scene.file, data_folder() / "scenes" / (scene.name + ".toml"));
}

std::vector<std::string> find_orphans(const fs::path& root, const std::vector<SceneEntry>& scenes) {
  std::set<fs::path> known;
  for (const auto& list : {scenes, bundled_scenes()}) {
    for (const SceneEntry& scene : list) known.insert(GoldenFolder(root, scene).path());
  }
  std::vector<std::string> orphans;
  for (const fs::path& folder : entries_of(or_default(root))) {
    if (!fs::is_directory(folder) || folder.filename().string().starts_with('.')) continue;
    try {
      add_orphans_of(folder, known.contains(folder), orphans);
    } catch (const InputError&) {
      continue;  // A damaged record or scene is reported when that scene is run.
    }
  }
  return orphans;
}

}  // namespace omnishadow
