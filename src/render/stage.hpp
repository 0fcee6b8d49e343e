#pragma once

#include <functional>

#include "render/device.hpp"
#include "render/scene_buffers.hpp"
#include "shadow/casters.hpp"
#include "shadow/clearance.hpp"
#include "shadow/receivers.hpp"

namespace omnishadow {

/// The program for opaque parts, then the one for parts with a cutout, which is null if the scene has none.
using ProgramPair = std::array<const gl::Program*, 2>;

struct Stage::State {
  using Prepare = std::function<void(const gl::Program&)>;

  State(Device::State& owner, const Scene& source);

  /// Builds the pair from `recipe`, which is told whether it is for cutouts.
  ProgramPair programs(const std::function<gl::ProgramSource(bool)>& recipe);

  /// Draws the parts in view, or only those within the range of `light`, to the bound target. `prepare` sets
  /// the caller's uniforms in each program.
  void draw_view(const ProgramPair& pair, const Light* light, const Prepare& prepare,
                 Counters& counters) const;
  void draw_gbuffer(const ProgramPair& pair, Counters& counters);
  void bind_gbuffer(const gl::Program& program) const;
  /// Picks the camera's near plane. Each pass that clears the camera's depth buffer starts with this.
  void focus();

  /// The casters that `spec` picks its triangles from, prepared on first use; none if it draws whole parts.
  std::span<const Caster> casters_for(const Spec& spec);
  /// Reads the G-buffer's depth back, and finds what it shows.
  std::span<const Receiver> read_receivers();

  Image read_mask();
  Image read_frame();
  void spoil();

  Device::State& device;
  const Scene& scene;
  Clearance clearance;
  SceneBuffers buffers;
  float least_depth = 1;  ///< Short of the camera's near plane; the G-buffer's depths count from it.
  glm::mat4 clip_from_view{1};
  std::map<bool, std::vector<Caster>> casters;  ///< With and without simplified levels.
  Sight sight;

  gl::Texture depth_buffer;
  gl::Texture gbuffer;
  gl::Texture mask;
  gl::Texture frame;  ///< Linear light.
  gl::Framebuffer gbuffer_target;
  /// Each without, then with, the depth buffer.
  std::array<gl::Framebuffer, 2> mask_targets;
  std::array<gl::Framebuffer, 2> frame_targets;
  /// The program that drew the G-buffer, or null if it is not ready. Techniques with other shaders draw their
  /// own.
  const gl::Program* gbuffer_author = nullptr;
};

}  // namespace omnishadow
