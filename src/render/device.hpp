#pragma once

#include <map>
#include <memory>

#include "gl/objects.hpp"
#include "render/renderer.hpp"
#include "render/shader_set.hpp"
#include "shadow/plan.hpp"

namespace omnishadow {

struct Device::State {
  State(const ContextRequest& request, std::filesystem::path shaders);

  /// The files of `folder`, or the device's default ones if it is empty; read once.
  const ShaderSet& shaders(const std::filesystem::path& folder);
  /// Built once for each source, with its samplers on their units.
  const gl::Program& program(const gl::ProgramSource& source);
  /// Runs a program that starts with screen.vert over some rectangles of a viewport of this size, at the
  /// origin.
  void cover(std::span<const Rect> rects, glm::ivec2 viewport, Counters& counters) const;

  gl::Context context;
  std::filesystem::path default_shaders;
  gl::Buffer corners;
  gl::VertexArray corner_array;
  std::map<std::filesystem::path, ShaderSet> shader_sets;
  std::map<gl::ProgramSource, gl::Program> programs;
};

}  // namespace omnishadow
