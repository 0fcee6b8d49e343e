#include "bench/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>
#include <sstream>

#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/spelling.hpp"

namespace omnishadow::bench {
namespace {

std::optional<int> count_in(std::string_view text, int most) {
  int count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || end != text.data() + text.size() || count < 1 || count > most)
    return std::nullopt;
  return count;
}

int light_count_of(std::string_view value) {
  if (const auto count = count_in(value, limits::lights)) return *count;
  throw InputError(
      fmt::format("--sweep lights takes numbers from 1 to {}, got \"{}\"", limits::lights, value));
}

glm::ivec2 image_size_of(std::string_view value) {
  const std::size_t by = value.find_first_of("xX");
  const auto width = count_in(value.substr(0, by), limits::image_side);
  const auto height = count_in(by == std::string_view::npos ? "" : value.substr(by + 1), limits::image_side);
  if (width && height) return {*width, *height};
  throw InputError(fmt::format("--sweep image takes sizes such as 1280x720, up to {} a side, got \"{}\"",
                               limits::image_side, value));
}

std::string trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return std::string(text);
}

void add_points(RunResult& run, const Scene& scene, const Sweep& sweep,
                const std::vector<SweptEntrant>& swept, std::string_view scene_value) {
  for (std::size_t i = 0; i < swept.size(); ++i) {
    const CaseResult& result = run.results[i];
    if (result.status != Status::unbudgeted || !result.scores) continue;
    run.sweeps.push_back({scene.name, swept[i].technique, sweep.key,
                          sweep.changes_scene() ? std::string(scene_value) : swept[i].value,
                          result.scores->error, result.times});
  }
}

}  // namespace

Sweep parse_sweep(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(
        fmt::format("--sweep takes KEY=VALUE,VALUE,..., such as size=256,512,1024; got \"{}\"", text));
  }
  Sweep sweep{.key = trimmed(text.substr(0, equals))};
  std::vector<std::string> known{"lights", "image"};
  for (const Key& key : keys()) known.push_back(key.name);
  if (!std::ranges::contains(known, sweep.key)) throw InputError(unknown_word("sweep key", sweep.key, known));

  std::istringstream list{std::string(text.substr(equals + 1))};
  for (std::string part; std::getline(list, part, ',');) {
    std::string value = trimmed(part);
    if (value.empty() || std::ranges::contains(sweep.values, value)) continue;
    if (sweep.key == "lights") light_count_of(value);
    if (sweep.key == "image") image_size_of(value);
    sweep.values.push_back(std::move(value));
  }
  if (sweep.values.empty()) throw InputError(fmt::format("--sweep {} has no values", sweep.key));
  return sweep;
}

std::vector<SweptEntrant> entrants_of(const BenchRequest& request, int default_size) {
  std::vector<SweptEntrant> swept;
  const auto add = [&](const std::string& text, const std::string& technique, const std::string& value,
                       int family) {
    if (std::ranges::any_of(swept,
                            [&](const SweptEntrant& other) { return other.entrant.spec.text == text; })) {
      throw InputError(
          fmt::format("{} is named twice; to time a technique against itself, spell it in two ways, "
                      "such as cube and cube:cull=faces",
                      text));
    }
    swept.push_back({{parse_spec(text, default_size), family}, technique, value});
  };
  if (!request.sweep || request.sweep->changes_scene()) {
    for (const std::string& technique : request.techniques) add(technique, technique, {}, 0);
    return swept;
  }

  int family = 0;
  for (const std::string& value : request.sweep->values) {
    std::size_t refused = 0;
    for (const std::string& technique : request.techniques) {
      try {
        add(with_key(technique, request.sweep->key, value), technique, value, family);
      } catch (const InputError&) {
        if (request.named || ++refused == request.techniques.size()) throw;
      }
    }
    if (request.techniques.size() > 1) ++family;
  }
  return swept;
}

std::vector<Light> lights_for(const Scene& scene, int count) {
  const int originals = static_cast<int>(scene.lights.size());
  const float golden_angle = std::numbers::pi_v<float> * (3 - std::sqrt(5.0F));
  std::vector<Light> lights;
  for (int i = 0; i < count; ++i) {
    Light& light = lights.emplace_back(scene.lights[i % originals]);
    const auto copy = static_cast<float>(i / originals);  // NOLINT(bugprone-integer-division)
    // A level spiral, so that a lamp under a ceiling stays under it; the 256th is 16 steps out.
    const float step = std::min(light.range, glm::distance(scene.bounds.low, scene.bounds.high)) / 300;
    light.position +=
        step * std::sqrt(copy) * glm::vec3(std::cos(copy * golden_angle), 0, std::sin(copy * golden_angle));
    light.intensity *= std::min(1.0F, static_cast<float>(originals) / static_cast<float>(count));
  }
  return lights;
}

BenchResult bench_scene(Device& device, Scene scene, const BenchRequest& request) {
  const std::vector<SweptEntrant> swept = entrants_of(request, scene.shadow_size);
  std::vector<Entrant> entrants;
  entrants.reserve(swept.size());
  for (const SweptEntrant& one : swept) entrants.push_back(one.entrant);

  std::vector<Variant> variants;
  if (request.sweep && request.sweep->changes_scene()) {
    for (const std::string& value : request.sweep->values) variants.push_back({request.sweep->key, value});
  } else {
    variants.emplace_back();
  }

  const Scene original{.camera = scene.camera, .lights = scene.lights, .bounds = scene.bounds};
  const auto change_scene = [&](const Variant& variant) {
    if (variant.key == "lights") scene.lights = lights_for(original, light_count_of(variant.value));
    if (variant.key == "image") scene.camera.size = image_size_of(variant.value);
  };
  // The last point may be past a limit: refuse it before the others have taken their time.
  for (const Variant& variant : variants) {
    change_scene(variant);
    if (scene.lights.size() * scene.camera.size.x * scene.camera.size.y > limits::mask_bytes) {
      throw InputError(fmt::format("{}: at {}={} the masks would take more than the limit of {} GiB",
                                   scene.name, variant.key, variant.value, limits::mask_bytes >> 30));
    }
    for (const Entrant& entrant : entrants)
      check_shadow_memory(entrant.spec, static_cast<int>(scene.lights.size()));
  }

  TimingOptions timing = request.timing;
  timing.budget.seconds /= static_cast<double>(variants.size());
  BenchResult all;
  for (const std::string& note : scene.notes)
    all.run.notes.push_back(fmt::format("{}: {}", scene.name, note));
  timing.budget.most_seconds /= static_cast<double>(variants.size());
  for (const Variant& variant : variants) {
    change_scene(variant);
    timing.announce(fmt::format("tracing {}", scene.name));
    Judge judge(scene);
    BenchResult found = time_scene(device, scene, entrants, timing, &judge, variant);
    if (request.sweep) add_points(found.run, scene, *request.sweep, swept, variant.value);
    append(all, found);
  }
  return all;
}

}  // namespace omnishadow::bench
