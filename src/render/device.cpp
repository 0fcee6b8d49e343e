#include "render/device.hpp"

#include <algorithm>

#include "render/commands.hpp"
#include "render/recipes.hpp"
#include "shadow/cells.hpp"

namespace omnishadow {

Device::Device(const ContextRequest& request, std::filesystem::path shaders)
    : state_(std::make_unique<State>(request, std::move(shaders))) {}

Device::~Device() = default;

gl::Context& Device::context() { return state_->context; }

Device::State::State(const ContextRequest& request, std::filesystem::path shaders)
    : context(request), default_shaders(std::move(shaders)) {
  glBindVertexArray(corner_array.id());
  glBindBuffer(GL_ARRAY_BUFFER, corners.id());
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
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

void Device::State::cover(std::span<const Rect> rects, glm::ivec2 viewport, Counters& counters) const {
  if (rects.empty()) return;
  // A large rectangle is cut from one triangle, since the bins along a diagonal are shaded in parts, and
  // twice.
  std::vector<glm::vec2> points{{-1, -1}, {3, -1}, {-1, 3}};
  std::vector<Rect> large;
  for (const Rect& rect : rects) {
    if (rects.size() == 1 || std::min(rect.size.x, rect.size.y) >= bin_pixels) {
      large.push_back(rect);
      continue;
    }
    const glm::vec2 low = 2.F * glm::vec2(rect.origin) / glm::vec2(viewport) - 1.F;
    const glm::vec2 high = 2.F * glm::vec2(rect.origin + rect.size) / glm::vec2(viewport) - 1.F;
    points.insert(points.end(), {low, {high.x, low.y}, high, low, high, {low.x, high.y}});
  }
  glBindVertexArray(corner_array.id());
  gl::upload(GL_ARRAY_BUFFER, corners, points, GL_STREAM_DRAW);
  const auto draw = [&](int first, std::size_t count) {
    glDrawArrays(GL_TRIANGLES, first, static_cast<GLsizei>(count));
    ++counters.draws;
    counters.triangles += count / 3;
  };
  if (points.size() > 3) draw(3, points.size() - 3);
  const Enabled scissor(GL_SCISSOR_TEST);
  for (const Rect& rect : large) {
    set_scissor(rect);
    draw(0, 3);
  }
}

}  // namespace omnishadow
