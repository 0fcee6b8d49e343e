#pragma once

#include <map>
#include <memory>

#include "gl/objects.hpp"
#include "render/renderer.hpp"
#include "render/shader_set.hpp"

namespace omnishadow {

struct Device::State {
  State(const ContextRequest& request, std::filesystem::path shaders)
      : context(request), default_shaders(std::move(shaders)) {}

  /// The files of `folder`, or the device's default ones if it is empty; read once.
  const ShaderSet& shaders(const std::filesystem::path& folder);
  /// Built once for each source, with its samplers on their units.
  const gl::Program& program(const gl::ProgramSource& source);
  /// Draws one triangle over the viewport, for screen.vert.
  void cover_viewport(Counters& counters) const;

  gl::Context context;
  std::filesystem::path default_shaders;
  gl::VertexArray no_attributes;
  std::map<std::filesystem::path, ShaderSet> shader_sets;
  std::map<gl::ProgramSource, gl::Program> programs;
};

}  // namespace omnishadow
