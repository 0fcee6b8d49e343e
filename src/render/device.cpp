#include "render/device.hpp"

#include "render/recipes.hpp"

namespace omnishadow {

Device::Device(const ContextRequest& request, std::filesystem::path shaders)
    : state_(std::make_unique<State>(request, std::move(shaders))) {}

Device::~Device() = default;

gl::Context& Device::context() { return state_->context; }

const ShaderSet& Device::State::shaders(const std::filesystem::path& folder) {
  const std::filesystem::path& chosen = folder.empty() ? default_shaders : folder;
  return shader_sets.try_emplace(chosen, chosen).first->second;
}

const gl::Program& Device::State::program(const gl::ProgramSource& source) {
  const auto [entry, built] = programs.try_emplace(source, source);
  if (built) {
    entry->second.use();
    for (int unit = 0; unit < std::ssize(sampler_names); ++unit) entry->second.set(sampler_names[unit], unit);
  }
  return entry->second;
}

void Device::State::cover_viewport(Counters& counters) const {
  glBindVertexArray(no_attributes.id());
  glDrawArrays(GL_TRIANGLES, 0, 3);
  ++counters.draws;
  ++counters.triangles;
}

}  // namespace omnishadow
