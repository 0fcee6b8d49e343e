#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "cli/command.hpp"
#include "report/table.hpp"
#include "report/terminal.hpp"
#include "truth/truth.hpp"

namespace omnishadow::cli {
namespace {

using Listing = nlohmann::ordered_json;

std::string cell_text(const Listing& value) {
  if (value.is_string()) return value;
  if (value.is_boolean()) return value ? "yes" : "no";
  if (!value.is_array()) return value.dump();
  return fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), ", "));
}

/// An object is a table of names and values, and an array of objects a table with a column for each key.
Table listing_table(const std::string& title, const Listing& section) {
  Table table;
  if (section.is_object()) {
    table.columns = {{title}, {""}};
    for (const auto& [name, value] : section.items()) table.rows.push_back({{name}, {cell_text(value)}});
    return table;
  }
  for (const auto& [name, value] : section.front().items())
    table.columns.push_back({table.columns.empty() ? title : name});
  for (const Listing& item : section) {
    std::vector<Cell>& row = table.rows.emplace_back();
    for (const Listing& value : item) row.push_back({cell_text(value)});
  }
  return table;
}

std::string listing_json(const Listing& listing) {
  return listing.dump(1, ' ', false, Listing::error_handler_t::replace) + "\n";
}

int print_listing(const Listing& listing, const Options& options) {
  std::vector<std::string> tables;
  for (const auto& [title, section] : listing.items()) {
    if (section.is_structured() && !section.empty())
      tables.push_back(terminal_table(listing_table(title, section), wants_color(stdout)));
  }
  fmt::print("{}", options.json ? listing_json(listing) : fmt::format("{}", fmt::join(tables, "\n")));
  return exit_passed;
}

Listing driver_listing(const ContextRequest& request) {
  now_doing("opening a context");
  const gl::Context context(request);
  const ContextInfo& info = context.info();
  const gl::Features& features = context.features();
  Listing listing{{"format", 1}};
  listing["context"] = {{"renderer", info.renderer}, {"version", info.version},
                        {"vendor", info.vendor},     {"api", info.api},
                        {"platform", info.platform}, {"software", info.software}};
  listing["features"] = {
      {"geometry_shader", features.geometry_shader},   {"viewport_array", features.viewport_array},
      {"vertex_layer", features.vertex_layer},         {"float_target", features.float_target},
      {"timer_query", features.timer_query},           {"debug_output", features.debug_output},
      {"max_texture_size", features.max_texture_size}, {"max_cube_size", features.max_cube_size},
      {"subpixel_bits", features.subpixel_bits}};
  for (const Preset& preset : presets()) {
    std::string lacks;
    try {
      require_support(features, parse_spec(preset.name));
    } catch (const Unsupported& feature) {
      lacks = feature.what();
    }
    listing["presets"].push_back({{"name", preset.name}, {"supported", lacks.empty()}, {"lacks", lacks}});
  }
  listing["devices"] = Listing::array();
  if (info.platform == "egl") {
    for (const std::string& name : gl::device_names())
      listing["devices"].push_back({{"device", listing["devices"].size()}, {"name", name}});
  }
  listing["program"] = {
      {"version", OMNISHADOW_VERSION}, {"tracer", tracer_version()}, {"data", data_folder().string()}};
  listing["limits"] = {{"image_side", limits::image_side},
                       {"map_size", limits::map_size},
                       {"lights", limits::lights},
                       {"triangles", limits::triangles},
                       {"shadow_bytes", limits::shadow_bytes},
                       {"mask_bytes", limits::mask_bytes}};
  return listing;
}

int print_info(const Options& options) {
  const auto ask = [&] { return listing_json(driver_listing(options.setup.context)); };
  return print_listing(Listing::parse(run_isolated(ask, options.setup.workers)), options);
}

int print_list(const Options& options) {
  Listing listing{{"format", 1}, {"scenes", Listing::array()}};
  for (const SceneEntry& scene : bundled_scenes()) {
    listing["scenes"].push_back({{"name", scene.name}, {"description", scene.description}});
  }
  for (const Preset& preset : presets()) {
    listing["presets"].push_back({{"name", preset.name}, {"summary", preset.summary}, {"keys", preset.keys}});
  }
  for (const Key& key : keys()) {
    std::vector<std::string> values = key.words;
    if (!key.other.empty()) values.push_back("<" + key.other + ">");
    listing["keys"].push_back({{"name", key.name}, {"values", values}, {"summary", key.summary}});
  }
  return print_listing(listing, options);
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "Show the driver and what it supports",
          .shared = {Shared::context, Shared::json, Shared::timeout},
          .examples = {"omnishadow info", "omnishadow info --api gles3.0 --json"},
          .run = print_info};
}

Command list_command() {
  return {.name = "list",
          .summary = "Show the bundled scenes, the presets and the keys",
          .shared = {Shared::json},
          .examples = {"omnishadow list", "omnishadow list --json"},
          .run = print_list};
}

}  // namespace omnishadow::cli
