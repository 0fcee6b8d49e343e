#include "gl/context.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/memory.hpp"
#include "gl/gl.hpp"
#include "gl/platform.hpp"

namespace omnishadow::gl {
namespace {

std::unique_ptr<Platform> open_platform(const ContextRequest& request, std::string& chosen) {
  const bool es = request.api != "gl";
  std::vector<std::string> reasons;
  for (const std::string name : {"egl", "osmesa"}) {
    if (!request.platform.empty() && request.platform != name) continue;
    try {
      chosen = name;
      if (name == "egl") return open_egl(es, request.device);
      if (es) throw ContextError("it has no OpenGL ES");
      if (request.device) throw ContextError("it has no devices to choose from");
      return open_osmesa();
    } catch (const ContextError& error) {
      reasons.push_back(fmt::format("{}: {}", name, error.what()));
    }
  }
  throw ContextError(fmt::format("no usable {} context; {}", request.api, fmt::join(reasons, "; ")));
}

std::string gl_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

int gl_integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

Features find_features(const std::string& api, int version) {
  std::array<GLint, 2> viewport{};
  glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
  Features features{.es = api != "gl",
                    .glsl_version = 300,
                    .max_texture_size = gl_integer(GL_MAX_TEXTURE_SIZE),
                    .max_cube_size = gl_integer(GL_MAX_CUBE_MAP_TEXTURE_SIZE),
                    .max_viewport = std::ranges::min(viewport),
                    .subpixel_bits = gl_integer(GL_SUBPIXEL_BITS)};
  if (api == "gles3.0") return features;
  features.debug_output = GLAD_GL_KHR_debug != 0;
  if (features.es) {
    features.glsl_version = 300 + 10 * GLAD_VERSION_MINOR(version);
    features.geometry_shader =
        GLAD_GL_ES_VERSION_3_2 != 0 || (GLAD_GL_ES_VERSION_3_1 != 0 && GLAD_GL_EXT_geometry_shader != 0);
    features.viewport_array = features.geometry_shader && GLAD_GL_OES_viewport_array != 0;
    features.float_target = GLAD_GL_ES_VERSION_3_2 != 0 || GLAD_GL_EXT_color_buffer_float != 0;
    features.timer_query = GLAD_GL_EXT_disjoint_timer_query != 0;
  } else {
    features.glsl_version = 330;
    features.geometry_shader = features.float_target = features.timer_query = true;
    features.viewport_array = GLAD_GL_ARB_viewport_array != 0;
    features.vertex_layer = GLAD_GL_ARB_shader_viewport_layer_array != 0;
  }
  return features;
}

bool is_software(const std::string& renderer) {
  constexpr std::array names{"llvmpipe", "softpipe", "SwiftShader", "swrast", "Software", "Basic Render"};
  return std::ranges::any_of(names, [&](const char* name) { return renderer.contains(name); });
}

void GLAD_API_PTR note_error(GLenum /*source*/, GLenum /*type*/, GLuint /*id*/, GLenum /*severity*/,
                             GLsizei /*length*/, const GLchar* message, const void* errors) {
  auto& list = *static_cast<std::vector<std::string>*>(const_cast<void*>(errors));
  if (list.size() < 4) list.emplace_back(message);
}

}  // namespace

Context::Context(const ContextRequest& request) {
  platform_ = open_platform(request, info_.platform);
  const auto load = [](void* platform, const char* name) {
    return static_cast<Platform*>(platform)->function(name);
  };
  const bool es = request.api != "gl";
  const int version = (es ? gladLoadGLES2UserPtr : gladLoadGLUserPtr)(load, platform_.get());
  if (version < (es ? GLAD_MAKE_VERSION(3, 0) : GLAD_MAKE_VERSION(3, 3))) {
    throw ContextError(fmt::format("the {} context is older than {}", request.api, es ? "ES 3.0" : "3.3"));
  }
  info_.api = request.api;
  info_.renderer = gl_string(GL_RENDERER);
  info_.version = gl_string(GL_VERSION);
  info_.vendor = gl_string(GL_VENDOR);
  info_.software = is_software(info_.renderer);
  if (info_.software) keep_freed_memory();
  features_ = find_features(request.api, version);
  features_.hardware_pcf = !info_.renderer.starts_with("softpipe");
  features_.llvmpipe = info_.renderer.starts_with("llvmpipe");

  if (features_.debug_output) {
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_FALSE);
    glDebugMessageControl(GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    glDebugMessageCallback(note_error, &errors_);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glEnable(GL_DEBUG_OUTPUT);
  }
  if (!es) glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);  // ES filters across faces always.
  glDisable(GL_DITHER);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
}

Context::~Context() = default;

void Context::finish() const { glFinish(); }

void Context::check() {
  const GLenum code = glGetError();
  if (code == GL_NO_ERROR && errors_.empty()) return;
  const std::vector<std::string> errors = std::exchange(errors_, {});
  throw RenderError(fmt::format("GL error {:#x}{}{}{}", code,
                                code == GL_OUT_OF_MEMORY ? " (out of memory)" : "",
                                errors.empty() ? "" : ": ", fmt::join(errors, "; ")));
}

}  // namespace omnishadow::gl
