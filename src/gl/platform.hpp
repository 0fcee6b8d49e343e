#pragma once

#include <memory>
#include <optional>
#include <string>

namespace omnishadow::gl {

/// A system library, opened at run time so that the program starts without it. It is never closed: drivers
/// leave threads and exit handlers behind.
class Library {
 public:
  /// Throws ContextError, naming the Debian package that has it.
  Library(const char* file, const char* package);

  template <class Function>
  Function symbol(const char* name) const {
    return reinterpret_cast<Function>(address(name));
  }

 private:
  void* address(const char* name) const;
  void* handle_;
};

/// A context that is current for as long as this lives.
class Platform {
 public:
  using Function = void (*)();

  virtual ~Platform() = default;
  virtual Function function(const char* name) const = 0;
};

/// Each throws ContextError with the reason.
std::unique_ptr<Platform> open_egl(bool es, std::optional<int> device);
std::unique_ptr<Platform> open_osmesa();

}  // namespace omnishadow::gl
