#include "golden/record.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/error.hpp"

namespace omnishadow {
namespace {

using Json = nlohmann::json;

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// `"name": [rest, [x, y, pixels], ...]`, or nothing where every tile is clean.
std::string tiles_text(const char* name, const TileBudget& tiles) {
  if (tiles.at_rank(0) == 0) return {};
  std::string text = fmt::format(R"(, "{}": [{})", name, tiles.rest);
  for (const auto& [corner, pixels] : tiles.worst)
    text += fmt::format(",[{},{},{}]", corner.x, corner.y, pixels);
  return text + "]";
}

std::string light_text(const LightBudget& light) {
  std::string text = fmt::format(R"({{"judged": {})", light.judged);
  for (const auto& [name, value] : score_fields) {
    if (light.scores.*value != 0) text += fmt::format(R"(, "{}": {})", name, light.scores.*value);
  }
  return text + tiles_text("leak_tiles", light.leak) + tiles_text("acne_tiles", light.acne) + "}";
}

/// A budget has a hash of its own only while it is older than the masks.
std::string budgets_text(const std::map<std::string, Budget>& budgets, const std::string& hash) {
  std::vector<std::string> entries;
  for (const auto& [name, budget] : budgets) {
    const std::vector lights(std::from_range, budget.lights | std::views::transform(light_text));
    entries.push_back(fmt::format("\n  {}: {{{}\"lights\": [\n   {}]}}", json_string(name),
                                  budget.hash == hash ? "" : "\"hash\": " + json_string(budget.hash) + ", ",
                                  fmt::join(lights, ",\n   ")));
  }
  return fmt::format("{{{}\n }}", fmt::join(entries, ","));
}

TileBudget tiles_from(const Json& light, const char* name) {
  TileBudget tiles;
  if (!light.contains(name)) return tiles;
  const Json& list = light[name];
  list.at(0).get_to(tiles.rest);
  for (std::size_t index = 1; index < list.size(); ++index) {
    const Json& tile = list[index];
    tiles.worst.push_back({{tile.at(0), tile.at(1)}, tile.at(2)});
  }
  return tiles;
}

std::map<std::string, Budget> budgets_from(const Json& root, const char* name, const GoldenRecord& record) {
  std::map<std::string, Budget> budgets;
  if (!root.contains(name)) return budgets;
  for (const auto& [key, entry] : root[name].get_ref<const Json::object_t&>()) {
    Budget& budget = budgets[key] = {.hash = entry.value("hash", record.hash)};
    for (const Json& json : entry.at("lights")) {
      LightBudget& light = budget.lights.emplace_back(
          LightBudget{json.at("judged"), {}, tiles_from(json, "leak_tiles"), tiles_from(json, "acne_tiles")});
      for (const ScoreField& field : score_fields) light.scores.*field.value = json.value(field.name, 0.0);
    }
    if (budget.hash == record.hash && std::ssize(budget.lights) != record.lights) {
      throw std::invalid_argument(
          fmt::format("the budget for {} does not have one line for each light", key));
    }
  }
  return budgets;
}

}  // namespace

std::string record_json(const GoldenRecord& record) {
  std::string text =
      fmt::format("{{\n \"format\": {},\n \"source\": {},\n \"hash\": {},\n \"lights\": {},\n", golden_format,
                  json_string(record.source), json_string(record.hash), record.lights);
  if (!record.notes.empty()) {
    const std::vector notes(std::from_range, record.notes | std::views::transform(json_string));
    text += fmt::format(" \"notes\": [{}],\n", fmt::join(notes, ", "));
  }
  if (!record.engines.empty()) text += " \"engines\": " + budgets_text(record.engines, record.hash) + ",\n";
  return text + " \"budgets\": " + budgets_text(record.budgets, record.hash) + "\n}\n";
}

GoldenRecord parse_record(std::string_view json, std::string_view source) {
  int format = 0;
  try {
    const Json root = Json::parse(json);
    root.at("format").get_to(format);
    if (format <= golden_format) {
      GoldenRecord record{root.at("source"), root.at("hash"), root.at("lights"),
                          root.value("notes", std::vector<std::string>())};
      record.budgets = budgets_from(root, "budgets", record);
      record.engines = budgets_from(root, "engines", record);
      return record;
    }
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} is damaged ({}); restore it, or delete it to record its budgets anew",
                                 source, error.what()));
  }
  throw InputError(fmt::format("{}: format {} is newer than this omnishadow reads ({}); upgrade it", source,
                               format, golden_format));
}

}  // namespace omnishadow
