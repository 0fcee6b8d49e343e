// A context with no window: Mesa's surfaceless platform, or an EGL device.

#include <array>
#include <vector>

#include <fmt/format.h>
#include <glad/egl.h>

#include "base/error.hpp"
#include "gl/context.hpp"
#include "gl/platform.hpp"

namespace omnishadow::gl {
namespace {

/// The entry points are looked up directly: a generated loader asks the default display for its version, and
/// that tries to reach a window system.
struct Egl {
  Library library{"libEGL.so.1", "libegl1 and libegl-mesa0"};
  PFNEGLGETPROCADDRESSPROC address = library.symbol<PFNEGLGETPROCADDRESSPROC>("eglGetProcAddress");

  template <class Function>
  Function get(const char* name) const {
    const auto found = address(name);
    if (found == nullptr) throw ContextError(fmt::format("no EGL driver offers {}", name));
    return reinterpret_cast<Function>(found);
  }

  std::vector<EGLDeviceEXT> devices() const {
    std::vector<EGLDeviceEXT> list(64);
    EGLint count = 0;
    get<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(static_cast<EGLint>(list.size()), list.data(),
                                                         &count);
    list.resize(count);
    return list;
  }

  /// An initialised display, or none.
  EGLDisplay display(EGLenum platform, void* native) const {
    EGLDisplay found =
        get<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(platform, native, nullptr);
    const bool ready =
        found != nullptr && get<PFNEGLINITIALIZEPROC>("eglInitialize")(found, nullptr, nullptr) != 0;
    return ready ? found : nullptr;
  }
};

/// Devices come first: drivers list their GPUs before the software device, and only Mesa is surfaceless.
EGLDisplay choose_display(const Egl& egl, std::optional<int> device) {
  const std::vector<EGLDeviceEXT> devices = egl.devices();
  if (device && (*device < 0 || *device >= std::ssize(devices))) {
    throw ContextError(fmt::format("there is no device {}: EGL lists {}, from 0", *device, devices.size()));
  }
  for (int index = 0; index < std::ssize(devices); ++index) {
    if (device.value_or(index) != index) continue;
    if (EGLDisplay display = egl.display(EGL_PLATFORM_DEVICE_EXT, devices[index])) return display;
  }
  EGLDisplay display = device ? nullptr : egl.display(EGL_PLATFORM_SURFACELESS_MESA, nullptr);
  if (display == nullptr)
    throw ContextError("no display starts (on Debian, install libegl-mesa0 and libgl1-mesa-dri)");
  return display;
}

class EglPlatform final : public Platform {
 public:
  EglPlatform(bool es, std::optional<int> device) : display_(choose_display(egl_, device)) {
    // Drivers give the newest version that is compatible with the one asked for.
    const std::array<EGLint, 3> es_attributes{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const std::array<EGLint, 7> gl_attributes{EGL_CONTEXT_MAJOR_VERSION,
                                              3,
                                              EGL_CONTEXT_MINOR_VERSION,
                                              3,
                                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                              EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                              EGL_NONE};
    if (egl_.get<PFNEGLBINDAPIPROC>("eglBindAPI")(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) != 0) {
      context_ = egl_.get<PFNEGLCREATECONTEXTPROC>("eglCreateContext")(
          display_, nullptr, nullptr, es ? es_attributes.data() : gl_attributes.data());
    }
    if (context_ == nullptr || make_current_(display_, nullptr, nullptr, context_) == 0) {
      throw ContextError(fmt::format("the driver has no {} context (EGL error {:#x})",
                                     es ? "OpenGL ES 3.0" : "OpenGL 3.3 core",
                                     egl_.get<PFNEGLGETERRORPROC>("eglGetError")()));
    }
  }

  ~EglPlatform() override {
    make_current_(display_, nullptr, nullptr, nullptr);
    destroy_(display_, context_);
  }

  Function function(const char* name) const override { return egl_.address(name); }

 private:
  Egl egl_;
  PFNEGLMAKECURRENTPROC make_current_ = egl_.get<PFNEGLMAKECURRENTPROC>("eglMakeCurrent");
  PFNEGLDESTROYCONTEXTPROC destroy_ = egl_.get<PFNEGLDESTROYCONTEXTPROC>("eglDestroyContext");
  EGLDisplay display_;
  EGLContext context_ = nullptr;
};

}  // namespace

std::unique_ptr<Platform> open_egl(bool es, std::optional<int> device) {
  return std::make_unique<EglPlatform>(es, device);
}

std::vector<std::string> device_names() {
  std::vector<std::string> names;
  try {
    const Egl egl;
    for (EGLDeviceEXT device : egl.devices()) {
      const char* file =
          egl.get<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(device, EGL_DRM_DEVICE_FILE_EXT);
      names.emplace_back(file != nullptr ? file : "no device file (software, or a headless GPU)");
    }
  } catch (const ContextError&) {
    return {};  // Without EGL there are no devices to list.
  }
  return names;
}

}  // namespace omnishadow::gl
