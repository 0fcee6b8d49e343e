// A desktop GL context from Mesa's off-screen library.

#include <array>

#include "base/error.hpp"
#include "gl/gl.hpp"
#include "gl/platform.hpp"

namespace omnishadow::gl {
namespace {

// Attribute names of the OSMesa ABI.
constexpr int osmesa_profile = 0x33;
constexpr int osmesa_core_profile = 0x34;
constexpr int osmesa_major_version = 0x36;
constexpr int osmesa_minor_version = 0x37;

class OsMesaPlatform final : public Platform {
 public:
  OsMesaPlatform() {
    const std::array attributes{
        osmesa_profile, osmesa_core_profile, osmesa_major_version, 3, osmesa_minor_version, 3, 0};
    context_ = library_.symbol<void* (*)(const int*, void*)>("OSMesaCreateContextAttribs")(attributes.data(),
                                                                                           nullptr);
    if (context_ == nullptr || make_current_(context_, pixel_.data(), GL_UNSIGNED_BYTE, 1, 1) == 0) {
      throw ContextError("the driver has no OpenGL 3.3 core context");
    }
  }

  ~OsMesaPlatform() override {
    make_current_(nullptr, nullptr, 0, 0, 0);
    destroy_(context_);
  }

  Function function(const char* name) const override { return address_(name); }

 private:
  Library library_{"libOSMesa.so.8", "libosmesa6"};
  GLboolean (*make_current_)(void*, void*, GLenum, GLsizei,
                             GLsizei) = library_.symbol<decltype(make_current_)>("OSMesaMakeCurrent");
  void (*destroy_)(void*) = library_.symbol<decltype(destroy_)>("OSMesaDestroyContext");
  Function (*address_)(const char*) = library_.symbol<decltype(address_)>("OSMesaGetProcAddress");
  void* context_ = nullptr;
  std::array<GLubyte, 4> pixel_{};  ///< OSMesa insists on a window; all drawing goes to framebuffer objects.
};

}  // namespace

std::unique_ptr<Platform> open_osmesa() { return std::make_unique<OsMesaPlatform>(); }

}  // namespace omnishadow::gl
