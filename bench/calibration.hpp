#pragma once

#include <vector>

#include "bench/clock.hpp"
#include "gl/context.hpp"
#include "gl/objects.hpp"
#include "gl/program.hpp"

namespace omnishadow::bench {

/// Fixed GL work that shows how fast the machine is at this moment. It owes nothing to shaders/ or to a
/// technique, so a slowdown that all techniques share still shows against it.
///
/// There are two workloads, as a machine does not slow down evenly: llvmpipe sets triangles up on one thread
/// and fills on all, so a busy core hurts the second more. Any technique lies between the two.
///
/// Results are only comparable while this work stays the same: a change to it needs a new result format.
class Calibration {
 public:
  explicit Calibration(const gl::Context& context);

  /// In the order of `calibration_names`.
  std::vector<Work> works() const;

 private:
  void draw(const gl::Program& program, const gl::Framebuffer& target, int triangles) const;

  gl::Program geometry_;
  gl::Program fill_;
  gl::Texture small_;
  gl::Texture large_;
  gl::Framebuffer small_target_;
  gl::Framebuffer large_target_;
  gl::VertexArray no_attributes_;
};

}  // namespace omnishadow::bench
