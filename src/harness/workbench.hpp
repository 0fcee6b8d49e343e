#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "golden/folder.hpp"
#include "harness/setup.hpp"
#include "render/renderer.hpp"
#include "report/pictures.hpp"
#include "scene/load.hpp"
#include "score/score.hpp"

namespace omnishadow {

/// What the golden folder has for a scene.
struct StoredGolden {
  GoldenFolder folder;
  std::optional<GoldenRecord> record;
  std::string hash;     ///< Of the scene as it is now.
  std::string problem;  ///< Why the stored masks cannot be used, and what mends that; empty if they can.
};

/// What a worker keeps from task to task: the device, and one scene with its stage and golden. Each is made
/// on first use, so make the workbench before the tasks and use it only inside them.
class Workbench {
 public:
  explicit Workbench(Setup setup);
  ~Workbench();

  const Setup& setup() const;

  /// Makes `entry` the current scene. Another scene, its stage and its golden are dropped. Throws InputError.
  const Scene& open(const SceneEntry& entry);

  /// Of the current scene.
  int lights() const;

  /// Throws ContextError.
  Device& device();
  /// Nothing until the device is made.
  std::optional<ContextInfo> context() const;

  /// The current scene in GL's memory.
  Stage& stage();

  /// Throws InputError for a damaged record.
  StoredGolden& stored();
  /// Call after changing the current scene's stored masks.
  void forget_golden();

  /// A scorer for each light of the current scene: from the stored golden if it is up to date, else traced
  /// now. Throws InputError if no pixel is judged.
  const std::vector<Scorer>& scorers();

  /// Each light's `snapping_pixels` on this device, or on an 8-bit one where there is none.
  const std::vector<double>& snapping();

  /// Writes pictures into `out` while later cases draw.
  PictureKeeper& pictures();

  /// What the loader and the tracer have had to say of the current scene.
  std::vector<std::string> notes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace omnishadow
