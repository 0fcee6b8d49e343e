#include "render/device.hpp"

#include "render/commands.hpp"
#include "render/recipes.hpp"

namespace omnishadow {

Device::Device(const ContextRequest& request, std::filesystem::path shaders)
    : state_(std::make_unique<State>(request, std::move(shaders))) {}

Device::~Device() = default;

gl::Context& Device::context() { return state_->context; }

Device::State::State(const ContextRequest& request, std::filesystem::path shaders)
    : context(request), default_shaders(std::move(shaders)) {
  glBindVertexArray(corner_array.id());
  glBindBuffer(GL_ARRAY_BUFFER, corners.id());
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
}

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

Screen Device::State::screen(glm::ivec2 size) const {
  return {size, context.features().llvmpipe ? context.features().max_viewport : 0};
}

void Device::State::draw(const Cover& cover, Counters& counters) const {
  glBindVertexArray(corner_array.id());
  gl::upload(GL_ARRAY_BUFFER, corners, cover.corners, GL_STREAM_DRAW);
  set_viewport(cover.viewport);
  const Enabled scissor(GL_SCISSOR_TEST);
  for (const Cover::Batch& batch : cover.batches) {
    set_scissor(batch.scissor);
    glDrawArrays(GL_TRIANGLES, batch.first, batch.count);
    ++counters.draws;
    counters.triangles += batch.count / 3;
  }
}

}  // namespace omnishadow
