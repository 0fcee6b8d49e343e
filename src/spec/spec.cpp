#include "spec/spec.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "spec/keys.hpp"

namespace omnishadow {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

/// What stands before and after the first `separator`, trimmed.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  return {trimmed(text.substr(0, at)), at == std::string_view::npos ? "" : trimmed(text.substr(at + 1))};
}

/// The key and value of each item of `key=value,...`.
std::vector<std::pair<std::string_view, std::string_view>> settings_of(std::string_view list) {
  std::vector<std::pair<std::string_view, std::string_view>> settings;
  while (!list.empty()) {
    const auto [item, rest] = cut(list, ',');
    if (!item.empty()) settings.push_back(cut(item, '='));
    list = rest;
  }
  return settings;
}

void apply_settings(Spec& spec, std::string_view list) {
  std::vector<std::string_view> seen;
  for (const auto& [key, value] : settings_of(list)) {
    const KeyRow& row = key_row(key);
    if (value.empty()) throw InputError(fmt::format("{0} needs a value, as in {0}=VALUE", key));
    if (std::ranges::contains(seen, key)) throw InputError(fmt::format("{} is given twice", key));
    seen.push_back(key);
    row.parse(spec, value);
  }
}

Spec preset_spec(std::string_view name, int size) {
  std::vector<std::string> names;
  for (const Preset& preset : presets()) {
    names.push_back(preset.name);
    if (preset.name != name) continue;
    Spec spec{.preset = preset.name, .size = size};
    apply_settings(spec, preset.keys);
    return spec;
  }
  throw InputError(unknown_word("preset", name, names));
}

/// Refuses the combinations that make no sense, and gives keys without an effect their default.
void reconcile(Spec& spec) {
  if (spec.preset == "none") {
    Spec plain = preset_spec("none", spec.size);
    plain.shaders = spec.shaders;
    const std::vector<std::string> extra = differing_keys(spec, plain);
    if (!extra.empty())
      throw InputError(
          fmt::format("none is the leanest frame with no shadows, so {} does not apply", extra.front()));
  }
  if (spec.storage != Storage::atlas) {
    if (spec.lookup != Lookup::math)
      throw InputError("lookup=indirection finds a tile, so it needs storage=atlas");
    if (spec.gutter) throw InputError("gutter is the border of a tile, so it needs storage=atlas");
    if (spec.fit != Fit::none)
      throw InputError("fit reshapes a tile, so it needs storage=atlas; or set fit=none");
    if (spec.receivers != Receivers::all) {
      throw InputError(
          "receivers needs each lookup to stay on one tile, so storage=atlas; or set receivers=all");
    }
  }
  if (spec.storage == Storage::paraboloid && spec.picks_triangles()) {
    throw InputError(
        "a paraboloid bends its triangles, so it takes no facing, occlusion, simplify or cull past faces");
  }
  if (spec.raster == Raster::cpu && !spec.allows_cpu_raster()) {
    throw InputError(
        "raster=cpu fills 16-bit tiles by itself, so it needs storage=atlas, depth=d16, log16 or auto, "
        "submit=passes and near=auto; or set raster=gl");
  }
  if (!is_native(spec.depth)) {
    if (spec.offset.value_or(0) != 0) {
      throw InputError("offset biases the depth buffer, so it needs depth=d16, d24, d32f or log16; use bias");
    }
    spec.offset.reset();
  }
}

std::string joined(std::string_view preset, const std::vector<std::string>& settings) {
  return fmt::format("{}{}{}", preset, settings.empty() ? "" : ":", fmt::join(settings, ","));
}

}  // namespace

bool is_filter_file(std::string_view filter) {
  std::string extension = std::filesystem::path(filter).extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension == ".glsl";
}

Spec parse_spec(std::string_view text, int default_size) {
  try {
    const auto [name, settings] = cut(text, ':');
    Spec spec = preset_spec(name, default_size);
    spec.text = text;
    apply_settings(spec, settings);
    reconcile(spec);
    return spec;
  } catch (const InputError& error) {
    throw InputError(fmt::format("technique \"{}\": {}", text, error.what()));
  }
}

std::string with_key(std::string_view text, std::string_view key, std::string_view value) {
  const auto [name, list] = cut(text, ':');
  std::vector<std::string> settings;
  for (const auto& [other, other_value] : settings_of(list)) {
    if (other != key) settings.push_back(fmt::format("{}={}", other, other_value));
  }
  settings.push_back(fmt::format("{}={}", key, value));
  return joined(name, settings);
}

std::string canonical(const Spec& spec, int default_size) {
  Spec plain = spec;
  plain.shaders.clear();
  std::string name;
  std::vector<std::string> fewest;
  for (const Preset& preset : presets()) {
    const Spec base = preset_spec(preset.name, default_size);
    if ((base.storage == Storage::none) != (spec.storage == Storage::none)) continue;
    plain.raster = base.raster;
    plain.probe = base.probe;
    const std::vector<std::string> settings = differing_keys(plain, base);
    if (name.empty() || settings.size() < fewest.size()) {
      name = preset.name;
      fewest = settings;
    }
  }
  return joined(name, fewest);
}

std::vector<std::string> differing_keys(const Spec& spec, const Spec& baseline) {
  std::vector<std::string> settings;
  for (const KeyRow& row : key_rows()) {
    const std::string value = row.format(spec);
    const bool idle = row.key.name == "taps" && spec.filter != "pcf3";
    if (!idle && value != row.format(baseline)) settings.push_back(fmt::format("{}={}", row.key.name, value));
  }
  return settings;
}

std::uint64_t check_shadow_memory(const Spec& spec, int lights) {
  if (spec.storage == Storage::none) return 0;
  const std::uint64_t side = spec.size + 2 * spec.gutter.value_or(0);
  const std::uint64_t bytes = side * side * face_count(spec.storage) * texel_bytes(spec.depth) * lights;
  if (bytes > limits::shadow_bytes) {
    throw InputError(
        fmt::format("technique \"{}\": {} light{} at size {} would take {:.1f} GiB of shadow maps, and the "
                    "limit is {} GiB; "
                    "lower size (or the scene's shadow_size)",
                    spec.text, lights, lights == 1 ? "" : "s", spec.size,
                    static_cast<double>(bytes) / (1 << 30), limits::shadow_bytes >> 30));
  }
  return bytes;
}

std::string value_of(const Spec& spec, std::string_view key) { return key_row(key).format(spec); }

}  // namespace omnishadow
