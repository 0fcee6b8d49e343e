#pragma once

#include <memory>
#include <vector>

#include "harness/setup.hpp"
#include "image/image.hpp"
#include "render/renderer.hpp"
#include "scene/load.hpp"

namespace omnishadow {

/// What a worker keeps from task to task: the device, and one scene with its stage and golden. Each is made
/// on first use, so make the workbench before the tasks and use it only inside them.
class Workbench {
 public:
  explicit Workbench(Setup setup);
  ~Workbench();

  /// Makes `entry` the current scene. Another scene, its stage and its golden are dropped. Throws InputError.
  const Scene& open(const SceneEntry& entry);

  /// Throws ContextError.
  Device& device();

  /// The current scene in GL's memory.
  Stage& stage();

  /// The current scene's golden, a mask for each light: the stored one if it is up to date, else traced now.
  /// Throws InputError if no pixel is judged.
  const std::vector<Image>& golden();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace omnishadow
