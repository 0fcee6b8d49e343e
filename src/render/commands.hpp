#pragma once

#include <optional>

#include "gl/objects.hpp"
#include "result/driver.hpp"
#include "shadow/plan.hpp"

// GL commands that keep the work counters. Between passes every capability is off and every mask on.
namespace omnishadow {

/// Switches a GL capability on for a scope, if `wanted`.
class Enabled {
 public:
  explicit Enabled(GLenum capability, bool wanted = true) : capability_(capability) {
    if (wanted) glEnable(capability);
  }
  ~Enabled() { glDisable(capability_); }
  Enabled(const Enabled&) = delete;
  Enabled& operator=(const Enabled&) = delete;

 private:
  GLenum capability_;
};

/// For a scope, passes only the fragments that the camera's depth buffer already holds.
struct AtEqualDepth {
  AtEqualDepth() {
    glDepthFunc(GL_EQUAL);
    glDepthMask(GL_FALSE);
  }
  ~AtEqualDepth() {
    glDepthFunc(GL_LESS);
    glDepthMask(GL_TRUE);
  }
};

inline void set_scissor(const Rect& rect) {
  glScissor(rect.origin.x, rect.origin.y, rect.size.x, rect.size.y);
}
inline void set_viewport(const Rect& rect) {
  glViewport(rect.origin.x, rect.origin.y, rect.size.x, rect.size.y);
}

/// Binds a target of which `texels` will be written.
inline void begin_pass(const gl::Framebuffer& target, std::int64_t texels, Counters& counters) {
  target.bind();
  ++counters.passes;
  counters.attachment_bytes += texels * target.texel_bytes();
}

/// Draws a run of the bound index buffer.
inline void draw_triangles(std::uint32_t first, std::uint32_t count, int instances, Counters& counters) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset into the index buffer as a pointer.
  const auto* offset = reinterpret_cast<const void*>(first * sizeof(glm::uvec3));
  glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(3 * count), GL_UNSIGNED_INT, offset, instances);
  ++counters.draws;
  counters.triangles += std::uint64_t{count} * instances;
}

/// Sets every channel of the bound target's colour attachments to `color` and its depth to `depth`, with the
/// stencil zero. An empty value leaves that alone.
inline void clear_target(std::optional<float> color, std::optional<float> depth) {
  const float level = color.value_or(0);
  glClearColor(level, level, level, level);
  if (color) glClear(GL_COLOR_BUFFER_BIT);
  if (depth) glClearBufferfi(GL_DEPTH_STENCIL, 0, *depth, 0);
}

}  // namespace omnishadow
