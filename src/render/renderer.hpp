#pragma once

#include <filesystem>
#include <memory>

#include "gl/context.hpp"
#include "image/image.hpp"
#include "result/driver.hpp"
#include "scene/scene.hpp"
#include "spec/spec.hpp"

namespace omnishadow {

/// A context with the shader programs built so far. Keep one for as long as the process draws.
class Device {
 public:
  /// `shaders` is an edited copy of shaders/, or empty for the built-in ones. Throws ContextError.
  explicit Device(const ContextRequest& request, std::filesystem::path shaders = {});
  ~Device();

  gl::Context& context();

  struct State;
  State& state() { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

/// A scene in GL's memory, with what all techniques share: the G-buffer, the mask and the lit frame.
/// The device and the scene must outlive it.
class Stage {
 public:
  Stage(Device& device, const Scene& scene);
  ~Stage();

  struct State;
  State& state() { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

/// One technique on one stage. The three phases issue their commands and return their exact work without
/// waiting: time them around Context::finish. None keeps anything of the light or camera from its last call.
class Renderer {
 public:
  /// Does all that depends on geometry alone. Throws Unsupported, RenderError or InputError.
  Renderer(Stage& stage, const Spec& spec);
  ~Renderer();

  /// Plans and draws the shadow maps. The G-buffer is drawn first if the stage has none yet.
  Counters shadow_pass();
  /// From the G-buffer and the shadow maps to the mask, for each light in turn; the last one's stays.
  Counters sampling();
  /// The camera pass, the shadow pass and the lighting.
  Counters frame();

  /// Overwrites the shadow maps, the mask, the lit frame and the G-buffer, so that nothing read afterwards
  /// can come from an earlier call.
  void spoil();

  /// Samples one light from the current shadow maps, and reads its mask. Like each reader here, it throws
  /// RenderError after a GL error.
  Image mask(int light);
  /// What the last `sampling` or `mask` left in the stage.
  Image last_mask();
  /// Lights the G-buffer with the current shadow maps, and reads the picture: sRGB, three channels.
  Image shaded();
  /// What the last `frame` or `shaded` left in the stage.
  Image last_frame();
  /// The current shadow maps as a grey picture, near dark and far light, at most `max_side` pixels wide or
  /// high.
  Image shadow_map(int max_side = 4096);

  const ShaderOrigin& shaders() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Throws Unsupported if a context with these features cannot run `spec`.
void require_support(const gl::Features& features, const Spec& spec);

}  // namespace omnishadow
