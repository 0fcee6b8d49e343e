#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace omnishadow {

/// The context that a user asks for.
struct ContextRequest {
  std::string api = "gl";  ///< `gl`, `gles` or `gles3.0`.
  std::string platform;    ///< `egl`, `osmesa`, or empty for EGL, else OSMesa.
  std::optional<int> device;
};

/// The context that was made.
struct ContextInfo {
  std::string renderer;
  std::string version;
  std::string vendor;
  std::string api;
  std::string platform;
  bool software = false;  ///< A CPU rasteriser, such as llvmpipe.
};

/// The shaders that a technique was built from.
struct ShaderOrigin {
  std::string source;  ///< `built-in`, or the folder.
  std::string hash;
};

/// The exact work of one phase.
struct Counters {
  std::uint64_t passes = 0;            ///< Render targets bound and drawn or cleared.
  std::uint64_t draws = 0;             ///< Draw calls.
  std::uint64_t triangles = 0;         ///< Submitted, counting each instance.
  std::uint64_t attachment_bytes = 0;  ///< The area that each pass writes, times its bytes a texel.
  std::uint64_t taps = 0;              ///< Shadow-map reads for each pixel and light.
  std::uint64_t storage_bytes = 0;     ///< Shadow maps in use.

  bool operator==(const Counters&) const = default;
};

}  // namespace omnishadow
