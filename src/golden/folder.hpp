#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "golden/record.hpp"
#include "image/mask.hpp"
#include "scene/load.hpp"
#include "spec/spec.hpp"

namespace omnishadow {

/// One scene's folder of goldens: `golden.json`, and `light-N.png` and `seams-N.png` for each light.
/// Paths in it are relative to it, so it works from any working directory. Methods throw InputError.
class GoldenFolder {
 public:
  /// The scene's folder under `root`. An empty `root` is `golden`.
  GoldenFolder(const std::filesystem::path& root, SceneEntry scene);

  /// The same, but where `root` is empty and a bundled scene has no record there, its bundled folder.
  static GoldenFolder for_reading(const std::filesystem::path& root, const SceneEntry& scene);

  const std::filesystem::path& path() const { return path_; }

  std::optional<GoldenRecord> read_record() const;
  /// Sets the record's `source` to this scene, unless that is another that still exists.
  void write_record(GoldenRecord record) const;

  /// One light's images, or nothing if they are missing, damaged or no golden of one size.
  std::optional<LightTruth> read_light(int light) const;
  void write_light(int light, const LightTruth& truth) const;
  void remove_light(int light) const;

  /// The file of another scene, of the same name, that `record` was made from.
  std::optional<std::filesystem::path> other_owner(const GoldenRecord& record) const;

  /// The key that `spec`'s budget has in `record`, or would get.
  std::string budget_key(const GoldenRecord& record, const Spec& spec) const;
  /// The spec, as a user would type it here, that a key stands for. Nothing if it is no longer a spec.
  std::optional<std::string> technique_of(const std::string& key) const;

 private:
  std::string canonical_key(Spec spec) const;

  std::filesystem::path path_;
  SceneEntry scene_;
};

/// Whether the scene is one of those that come with the program.
bool is_bundled(const SceneEntry& scene);

/// What lies under `root` (`golden` if empty) and belongs to no scene: a line for each, with the reason.
/// `scenes` are known to exist, wherever their records say that they are.
std::vector<std::string> find_orphans(const std::filesystem::path& root,
                                      const std::vector<SceneEntry>& scenes);

}  // namespace omnishadow
