// The axes compose: every pair of values is right, and choices that should not change the picture do not.

#include <algorithm>
#include <map>
#include <random>

#include <gtest/gtest.h>

#include "base/error.hpp"
#include "tests/render/trial.hpp"

namespace omnishadow {
namespace {

/// Two values, beside their words, for the keys that take numbers.
std::vector<std::string> values_of(const Key& key) {
  const std::map<std::string, std::vector<std::string>> numbers{
      {"size", {"256", "301"}}, {"gutter", {"6"}},   {"bias", {"0.004"}}, {"offset", {"9"}},
      {"slope", {"4"}},         {"normal", {"0.5"}}, {"near", {"0.3"}},   {"simplify", {"0", "0.3"}}};
  std::vector<std::string> values = key.words;
  if (const auto found = numbers.find(key.name); found != numbers.end()) values.append_range(found->second);
  return values;
}

/// Valid specs that between them hold every pair of values that a large random sample of valid specs holds.
std::vector<std::string> all_pairs() {
  std::mt19937 random(6);
  std::vector<std::pair<std::string, std::vector<int>>> candidates;
  std::map<std::string, int> ids;
  constexpr int most_values = 80;
  while (candidates.size() < 1500) {
    std::string text = "atlas:";
    std::vector<int> chosen;
    for (const Key& key : keys()) {
      const std::vector<std::string> values = values_of(key);
      if (values.empty()) continue;
      const std::string setting = key.name + "=" + values[random() % values.size()];
      text += setting + ",";
      chosen.push_back(ids.emplace(setting, ids.size()).first->second);
    }
    try {
      parse_spec(text);
    } catch (const InputError&) {
      continue;
    }
    std::vector<int>& pairs = candidates.emplace_back(text, std::vector<int>{}).second;
    for (const int a : chosen) {
      for (const int b : chosen) {
        if (a < b) pairs.push_back(a * most_values + b);
      }
    }
  }

  std::vector<bool> covered(most_values * most_values);
  const auto gain = [&](const auto& candidate) {
    return std::ranges::count(candidate.second, false, [&](int pair) -> bool { return covered[pair]; });
  };
  std::vector<std::string> specs;
  for (;;) {
    const auto& best = *std::ranges::max_element(candidates, {}, gain);
    if (gain(best) == 0) return specs;
    for (const int pair : best.second) covered[pair] = true;
    specs.push_back(best.first);
  }
}

/// The yard with its triangles split until they are small enough for the paraboloid's warp.
Scene finely_split(Scene scene) {
  std::vector<glm::vec3> positions;
  std::vector<glm::uvec3> triangles;
  for (Part& part : scene.parts) {
    std::vector<std::array<glm::vec3, 3>> open;
    for (std::uint32_t i = 0; i < part.triangle_count; ++i) {
      const glm::uvec3 corners = scene.triangles[part.first_triangle + i];
      open.push_back({scene.positions[corners.x], scene.positions[corners.y], scene.positions[corners.z]});
    }
    part.first_triangle = triangles.size();
    part.first_vertex = positions.size();
    const int rounds = part.triangle_count <= 12                              ? 5
                       : glm::distance(part.bounds.low, part.bounds.high) > 3 ? 3
                                                                              : 0;
    for (int round = 0; round < rounds; ++round) {
      for (const auto& [a, b, c] : std::exchange(open, {})) {
        const glm::vec3 ab = (a + b) / 2.F;
        const glm::vec3 bc = (b + c) / 2.F;
        const glm::vec3 ca = (c + a) / 2.F;
        open.insert(open.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
      }
    }
    for (const auto& corners : open) {
      triangles.push_back(glm::uvec3(0, 1, 2) + static_cast<unsigned>(positions.size()));
      positions.append_range(corners);
    }
    part.triangle_count = open.size();
    part.vertex_count = 3 * open.size();
  }
  scene.positions = positions;
  scene.triangles = triangles;
  return scene;
}

class OnEachApi : public testing::TestWithParam<const char*> {};

TEST_P(OnEachApi, EveryPairOfValuesMatchesTheTruth) {
  Device device({.api = GetParam()});
  Trial coarse(device, yard());
  Trial fine(device, finely_split(coarse.scene));
  ASSERT_GT(coarse.score("none").error, 0.04);
  const std::vector<std::string> specs = all_pairs();
  ASSERT_GE(specs.size(), 20U);
  for (const std::string& text : specs) {
    const Spec spec = parse_spec(text);
    const bool paraboloid = spec.storage == Storage::paraboloid;
    const Scores scores = (paraboloid ? fine : coarse).score(text);
    // A hemisphere spreads its texels twice as thinly, and a wide filter blurs past the edge band.
    EXPECT_LT(scores.wrong, paraboloid ? 0.02 : 0.01) << text;
    EXPECT_LT(scores.leak + scores.acne, (paraboloid ? 0.005 : 0.001) * (spec.filter == "disc5" ? 4 : 1))
        << text;
  }
}

INSTANTIATE_TEST_SUITE_P(Combinations, OnEachApi, testing::Values("gl", "gles"));

TEST(Combinations, HowAMapIsDrawnAndReadDoesNotChangeThePicture) {
  Device device({});
  Trial trial(device, yard());
  for (const std::string base :
       {"atlas", "atlas-depth:filter=pcf3", "cube-passes", "cube-linear", "paraboloid"}) {
    const Image expected = trial.mask(base);
    std::vector<std::pair<const char*, const char*>> changes{{"submit", "geometry"},
                                                             {"submit", "instanced"},
                                                             {"cull", "none"},
                                                             {"shading", "forward"},
                                                             {"taps", "merged"}};
    if (base.starts_with("atlas")) changes.emplace_back("lookup", "indirection");
    for (const auto& [key, value] : changes) {
      EXPECT_LE(trial.differences(expected, trial.mask(with_key(base, key, value)), 32), 10)
          << base << " " << key << "=" << value;
    }
  }
}

TEST(Combinations, TheApiDoesNotChangeThePicture) {
  std::map<std::string, Image> first;
  for (const ContextRequest& request : {ContextRequest{}, {.api = "gles"}, {.api = "gles3.0"}}) {
    Device device(request);
    Trial trial(device, yard());
    for (const char* spec : {"atlas", "cube-passes", "cube-passes:filter=disc5"}) {
      const Image mask = trial.mask(spec);
      EXPECT_LE(trial.differences(first.emplace(spec, mask).first->second, mask, 2), 3)
          << request.api << " " << spec;
    }
  }
}

TEST(Combinations, WhatPlainEsLacksIsNamed) {
  Device device({.api = "gles3.0"});
  Trial trial(device, yard());
  for (const auto& [spec, feature] :
       std::map<std::string, std::string>{{"cube", "geometry shaders"},
                                          {"cube-instanced", "geometry shaders"},
                                          {"cube-linear", "float colour"}}) {
    try {
      trial.renderer(spec);
      ADD_FAILURE() << spec << " ran";
    } catch (const Unsupported& missing) {
      EXPECT_TRUE(std::string(missing.what()).starts_with(feature)) << missing.what();
    }
  }
}

}  // namespace
}  // namespace omnishadow
