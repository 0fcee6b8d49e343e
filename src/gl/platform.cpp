#include "gl/platform.hpp"

#include <dlfcn.h>

#include <fmt/format.h>

#include "base/error.hpp"

namespace omnishadow::gl {

Library::Library(const char* file, const char* package) : handle_(dlopen(file, RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw ContextError(fmt::format("{} (on Debian, install {})", dlerror(), package));
}

void* Library::address(const char* name) const {
  void* found = dlsym(handle_, name);
  if (found == nullptr) throw ContextError(dlerror());
  return found;
}

}  // namespace omnishadow::gl
