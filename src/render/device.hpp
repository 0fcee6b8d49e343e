#pragma once

#include <map>
#include <memory>

#include "gl/objects.hpp"
#include "render/cover.hpp"
#include "render/renderer.hpp"
#include "render/shader_set.hpp"

namespace omnishadow {

struct Device::State {
  State(const ContextRequest& request, std::filesystem::path shaders);

  /// The files of `folder`, or the device's default ones if it is empty; read once.
  const ShaderSet& shaders(const std::filesystem::path& folder);
  /// Built once for each source, with its samplers on their units.
  const gl::Program& program(const gl::ProgramSource& source);
  /// How to cover a picture of this size on this driver.
  Screen screen(glm::ivec2 size) const;
  /// Runs a program that starts with screen.vert. It leaves the cover's viewport set.
  void draw(const Cover& cover, Counters& counters) const;

  gl::Context context;
  std::filesystem::path default_shaders;
  gl::Buffer corners;
  gl::VertexArray corner_array;
  std::map<std::filesystem::path, ShaderSet> shader_sets;
  std::map<gl::ProgramSource, gl::Program> programs;
};

}  // namespace omnishadow
