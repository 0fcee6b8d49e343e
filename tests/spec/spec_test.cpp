#include "spec/spec.hpp"

#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include "base/error.hpp"
#include "tests/base/support.hpp"

namespace omnishadow {
namespace {

std::string refusal(const std::string& text) {
  try {
    parse_spec(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

TEST(Spec, PresetsAreTheClassicDesigns) {
  const auto axes = [](const char* name) {
    const Spec spec = parse_spec(name);
    EXPECT_EQ(spec.size, 1024);
    EXPECT_EQ(spec.cull, Cull::faces);
    return value_of(spec, "storage") + " " + value_of(spec, "depth") + " " + value_of(spec, "submit") + " " +
           spec.filter;
  };
  EXPECT_EQ(axes("atlas"), "atlas rgba8 passes hard");
  EXPECT_EQ(axes("cube"), "cube d32f geometry bilinear");
  EXPECT_EQ(axes("cube-linear"), "cube r32f passes bilinear");
  EXPECT_EQ(axes("cube-passes"), "cube d24 passes bilinear");
  EXPECT_EQ(axes("cube-instanced"), "cube d32f instanced bilinear");
  EXPECT_EQ(axes("atlas-depth"), "atlas d24 passes bilinear");
  EXPECT_EQ(axes("paraboloid"), "paraboloid d24 passes bilinear");
}

TEST(Spec, SpellingsOfOneTechniqueShareAName) {
  for (const char* text : {"cube", "cube:", "cube:size=1024", " cube : bias = auto , ", "cube:shaders=mine",
                           "cube-instanced:submit=geometry", "cube:taps=merged"}) {
    EXPECT_EQ(canonical(parse_spec(text)), "cube") << text;
    EXPECT_EQ(parse_spec(text).text, text);
  }
  EXPECT_EQ(canonical(parse_spec("fast:raster=gl,probe=off")), "fast");
  EXPECT_EQ(canonical(parse_spec("atlas:slope=+2.50,size=512")), "atlas:size=512,slope=2.5");
  EXPECT_EQ(canonical(parse_spec("cube:size=256", 256), 256), "cube");
  EXPECT_EQ(canonical(parse_spec("cube:size=1024", 256), 256), "cube:size=1024");
}

TEST(Spec, RefusalsNameTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"atlsa", "\"atlas\""},
      {"cube:filtr=hard", "\"filter\""},
      {"cube:filter=bilnear", "\"bilinear\""},
      {"cube:bias=atuo", "\"auto\""},
      {"cube:size=0", "size must be a whole number from 4 to 8192"},
      {"cube:size=99999999999", "size must be"},
      {"cube:size=1.5", "whole number"},
      {"cube:bias=nan", "bias must be a number"},
      {"cube:near=0", "near must be"},
      {"cube:size", "size needs a value"},
      {"cube:size=8,size=16", "twice"},
      {"cube:gutter=2", "storage=atlas"},
      {"cube:lookup=indirection", "storage=atlas"},
      {"atlas:offset=3", "d16, d24, d32f or log16"},
      {"cube:raster=cpu", "storage=atlas"},
      {"atlas-depth:raster=cpu", "depth=d16"},
      {"fast:raster=cpu,near=1", "near=auto"},
      {"none:filter=hard", "so filter=hard does not apply"},
  };
  for (const auto& [text, cause] : cases) EXPECT_TRUE(mentions(refusal(text), cause));
}

TEST(Spec, ShadowMemoryIsCapped) {
  EXPECT_EQ(check_shadow_memory(parse_spec("cube"), 2), 2U * 6 * 1024 * 1024 * 4);
  EXPECT_EQ(check_shadow_memory(parse_spec("paraboloid:depth=d16,size=100"), 1), 2U * 100 * 100 * 2);
  EXPECT_THROW(check_shadow_memory(parse_spec("cube"), 256), InputError);
}

TEST(Spec, TheCanonicalNameOfARandomSpecMeansTheSame) {
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text = presets()[random() % (presets().size() - 1)].name;
    for (unsigned count = random() % 5; count > 0; --count) {
      const Key& key = keys()[random() % keys().size()];
      const bool word = key.other.empty() || (!key.words.empty() && random() % 2 == 0);
      if (key.name != "shaders")
        text = with_key(text, key.name,
                        word ? key.words[random() % key.words.size()] : std::to_string(random() % 40));
    }
    if (refusal(text) != "(accepted)") continue;
    ++accepted;
    const Spec spec = parse_spec(text);
    Spec again = parse_spec(canonical(spec));
    again.raster = spec.raster;  // These are no part of the name.
    again.probe = spec.probe;
    EXPECT_TRUE(differing_keys(spec, again).empty()) << text;
    EXPECT_EQ(canonical(again), canonical(spec));
  }
  EXPECT_GT(accepted, 1000);
}

TEST(Spec, DamagedTextIsParsedOrRefusedByName) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = "atlas:size=512,filter=pcf3,bias=0.25,gutter=auto";
    for (int edit = 0; edit < 3; ++edit) text[random() % text.size()] = ":,= -.e9a\xff"[random() % 10];
    const std::string message = refusal(text);
    EXPECT_TRUE(message == "(accepted)" || message.starts_with("technique \"" + text)) << message;
  }
}

}  // namespace
}  // namespace omnishadow
