#include "bench/sweep.hpp"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "base/error.hpp"

namespace omnishadow::bench {
namespace {

using Families = std::vector<std::pair<std::string, int>>;

Families families_of(const BenchRequest& request) {
  Families families;
  for (const SweptEntrant& one : entrants_of(request, 1024)) {
    families.emplace_back(one.entrant.spec.text, one.entrant.family);
  }
  return families;
}

TEST(Sweep, TakesValuesAsPeopleTypeThem) {
  const Sweep sweep = parse_sweep(" size = 256, 512,256,");
  EXPECT_EQ(sweep.key, "size");
  EXPECT_EQ(sweep.values, (std::vector<std::string>{"256", "512"}));
  for (const char* bad : {"size", "size=", "sise=1", "lights=0", "lights=257", "lights=2.5", "image=640",
                          "image=0x4", "image=9000x9000"}) {
    EXPECT_THROW(parse_sweep(bad), InputError) << bad;
  }
}

TEST(Sweep, TechniquesMeetAtEachValueAndALoneOneMeetsItself) {
  EXPECT_EQ(
      families_of({.techniques = {"cube", "atlas:size=64"}, .sweep = parse_sweep("size=256,512")}),
      (Families{{"cube:size=256", 0}, {"atlas:size=256", 0}, {"cube:size=512", 1}, {"atlas:size=512", 1}}));
  EXPECT_EQ(families_of({.techniques = {"cube"}, .sweep = parse_sweep("filter=hard,pcf3")}),
            (Families{{"cube:filter=hard", 0}, {"cube:filter=pcf3", 0}}));
}

TEST(Sweep, ASenselessValueIsRefusedOnlyForANamedTechnique) {
  BenchRequest request{.techniques = {"cube", "atlas"}, .sweep = parse_sweep("lookup=indirection")};
  EXPECT_THROW(families_of(request), InputError);
  request.named = false;
  EXPECT_EQ(families_of(request), (Families{{"atlas:lookup=indirection", 0}}));
  request.sweep = parse_sweep("size=large");
  EXPECT_THROW(families_of(request), InputError);
  EXPECT_THROW(families_of({.techniques = {"cube", "cube"}}), InputError);
}

TEST(Sweep, AddedLightsStayNearTheirOriginalsAndApart) {
  const Scene scene{.lights = {{.position = {1, 2, 3}, .range = 30}, {.position = {-9, 4, 0}, .range = 30}},
                    .bounds = {glm::vec3(-20), glm::vec3(20)}};
  EXPECT_EQ(lights_for(scene, 1).at(0).position, scene.lights[0].position);
  const std::vector<Light> lights = lights_for(scene, 64);
  ASSERT_EQ(lights.size(), 64U);
  float brightness = 0;
  for (std::size_t i = 0; i < lights.size(); ++i) {
    brightness += lights[i].intensity;
    EXPECT_LT(glm::distance(lights[i].position, scene.lights[i % 2].position), 0.6F);
    for (std::size_t j = 0; j < i; ++j)
      EXPECT_GT(glm::distance(lights[i].position, lights[j].position), 0.05F);
  }
  EXPECT_FLOAT_EQ(brightness, 2);
}

TEST(MemoryGroups, FitTheCapAndEachHaveTheirBaseline) {
  using Groups = std::vector<std::vector<std::size_t>>;
  EXPECT_EQ(group_by_memory({}, 10), Groups{});
  EXPECT_EQ(group_by_memory({{3}, {3}, {4}}, 10), (Groups{{0, 1, 2}}));
  EXPECT_EQ(group_by_memory({{3}, {3}, {4}, {5}, {2}}, 10), (Groups{{0, 1, 2}, {0, 3, 4}}));
  EXPECT_EQ(group_by_memory({{8}, {8}, {8}}, 10), (Groups{{0, 1}, {0, 2}}));
  EXPECT_EQ(group_by_memory({{1, 0}, {1, 0}, {5, 1}, {5, 1}}, 10), (Groups{{0, 1}, {2, 3}}));
}

}  // namespace
}  // namespace omnishadow::bench
