#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "golden/folder.hpp"

namespace omnishadow {
namespace {

constexpr const char* bundled_goldens = OMNISHADOW_SOURCE_DIR "/golden";

/// Each `key=word` that a budgeted spec has, and `key=other` where its value is no word.
std::set<std::string> budgeted_settings() {
  std::set<std::string> settings;
  for (const SceneEntry& scene : bundled_scenes()) {
    const GoldenRecord record = GoldenFolder(bundled_goldens, scene).read_record().value();
    for (const auto& [text, budget] : record.budgets) {
      const Spec spec = parse_spec(text, scene.shadow_size);
      for (const Key& key : keys()) {
        const std::string value = value_of(spec, key.name);
        settings.insert(key.name + "=" + (std::ranges::count(key.words, value) > 0 ? value : "other"));
      }
    }
  }
  return settings;
}

TEST(BundledGoldens, ValidateRunsEveryValueOfEveryKey) {
  const std::set<std::string> settings = budgeted_settings();
  for (const Key& key : keys()) {
    // No budget names these. scripts/test holds each `raster` and `probe` to the budgets of `fast`.
    if (key.name == "shaders" || key.name == "raster" || key.name == "probe") continue;
    std::vector<std::string> values = key.words;
    if (!key.other.empty()) values.emplace_back("other");
    for (const std::string& value : values) {
      EXPECT_TRUE(settings.contains(key.name + "=" + value)) << "no budget has " << key.name << "=" << value;
    }
  }
}

TEST(BundledGoldens, HaveNoOrphans) {
  EXPECT_EQ(find_orphans(bundled_goldens, {}), std::vector<std::string>());
}

}  // namespace
}  // namespace omnishadow
