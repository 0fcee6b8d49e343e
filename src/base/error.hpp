#pragma once

#include <stdexcept>

namespace omnishadow {

/// Bad usage or input: exit status 2. The message names the cause, and the file and line where there is one.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// No usable GL context: exit status 3.
struct ContextError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The context lacks a feature that a technique needs. The message is the feature.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A GL error, or a shader that does not compile: the case fails.
struct RenderError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace omnishadow
