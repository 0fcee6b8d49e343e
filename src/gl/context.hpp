#pragma once

#include <memory>
#include <string>
#include <vector>

#include "result/driver.hpp"

namespace omnishadow::gl {

/// What a context can do past OpenGL ES 3.0.
struct Features {
  bool es = false;
  int glsl_version = 0;
  bool geometry_shader = false;
  bool viewport_array = false;
  bool vertex_layer = false;  ///< A vertex shader may pick the layer and the viewport.
  bool float_target = false;
  bool timer_query = false;
  bool debug_output = false;
  /// Not on softpipe, which blends four depths and compares once, as GL allows.
  bool hardware_pcf = true;
  bool llvmpipe = false;  ///< It has workarounds of its own, each explained where it is used.
  int max_texture_size = 0;
  int max_cube_size = 0;
  int max_viewport = 0;   ///< The lesser of its two sides.
  int subpixel_bits = 0;  ///< How finely vertices are snapped; at least 4.
};

class Platform;

/// A headless GL context, current on the thread that made it. A process has one at a time.
class Context {
 public:
  /// Throws ContextError, saying what was tried.
  explicit Context(const ContextRequest& request);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  const ContextInfo& info() const { return info_; }
  const Features& features() const { return features_; }

  /// Returns when the driver has done all that was asked of it.
  void finish() const;

  /// Throws RenderError if GL has reported an error since the last call.
  void check();

 private:
  std::unique_ptr<Platform> platform_;
  ContextInfo info_;
  Features features_;
  std::vector<std::string> errors_;
};

/// The names of the EGL devices, in the order of `--device`.
std::vector<std::string> device_names();

}  // namespace omnishadow::gl
