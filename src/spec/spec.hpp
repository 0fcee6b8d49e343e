#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace omnishadow {

enum class Storage { atlas, cube, paraboloid, none };
enum class Depth { rgba8, r32f, d16, d24, d32f, log16, automatic };
enum class Submit { passes, geometry, instanced };
enum class Lookup { math, indirection };
enum class Taps { all, merged };
enum class Plane { off, on };
enum class Fit { none, crop, size };
enum class Cull { none, faces, clusters, triangles };
enum class Facing { both, front };
enum class Receivers { all, visible, shadowed };
enum class Occlusion { off, on };
enum class Raster { gl, cpu, automatic };
enum class Probing { off, on };
enum class Shading { deferred, forward };

/// Whether the depth buffer is itself the shadow map.
constexpr bool is_native(Depth depth) { return depth >= Depth::d16; }
/// Whether it holds what the rasteriser gives it, with no help from a fragment shader.
constexpr bool is_projected(Depth depth) { return is_native(depth) && depth != Depth::log16; }
constexpr int texel_bytes(Depth depth) { return depth == Depth::d16 || depth == Depth::log16 ? 2 : 4; }
constexpr int face_count(Storage storage) { return storage == Storage::paraboloid ? 2 : 6; }

/// Whether a `filter` value names a user's file rather than a built-in filter.
bool is_filter_file(std::string_view filter);

/// A technique: one choice on each axis. An empty optional is `auto`.
struct Spec {
  std::string text;  ///< As typed.
  std::string preset;

  Storage storage = Storage::none;
  int size = 1024;
  Depth depth = Depth::d24;
  Submit submit = Submit::passes;
  Lookup lookup = Lookup::math;
  std::optional<int> gutter;
  std::string filter = "bilinear";  ///< A built-in filter's name, or the path of a `.glsl` file.
  Taps taps = Taps::all;
  std::optional<float> bias;
  std::optional<float> offset;
  std::optional<float> slope;
  std::optional<float> normal;
  Plane plane = Plane::off;
  std::optional<float> near;
  Fit fit = Fit::none;
  Cull cull = Cull::faces;
  Facing facing = Facing::both;
  Receivers receivers = Receivers::all;
  Occlusion occlusion = Occlusion::off;
  float simplify = 0;
  Raster raster = Raster::gl;
  Probing probe = Probing::off;
  Shading shading = Shading::deferred;
  std::filesystem::path shaders;  ///< Empty for the default.

  /// Whether its plan depends on what the camera sees.
  bool needs_receivers() const { return fit != Fit::none || receivers != Receivers::all; }
  /// Whether it picks its own triangles each frame, rather than drawing whole parts.
  bool picks_triangles() const {
    if (storage == Storage::none) return false;
    return cull > Cull::faces || facing == Facing::front || receivers != Receivers::all ||
           occlusion == Occlusion::on || simplify > 0 || raster == Raster::cpu;
  }
  /// Whether its other keys are ones that the CPU's rasteriser can honour.
  bool allows_cpu_raster() const {
    return storage == Storage::atlas && (texel_bytes(depth) == 2 || depth == Depth::automatic) &&
           submit == Submit::passes && !near && picks_triangles();
  }
};

/// Parses `preset[:key=value,...]`. `default_size` is the scene's `shadow_size`. Throws InputError.
Spec parse_spec(std::string_view text, int default_size = 1024);

/// `text` with one more `key=value`, which replaces any that it has for that key.
std::string with_key(std::string_view text, std::string_view key, std::string_view value);

/// The one spelling that all spellings of this technique share: the nearest preset and the keys that differ
/// from it. It leaves out `shaders` and `raster`, which must not change the picture, and so are held to its
/// budget.
std::string canonical(const Spec& spec, int default_size = 1024);

/// `key=value` for each key on which `spec` differs from `baseline`.
std::vector<std::string> differing_keys(const Spec& spec, const Spec& baseline);

/// What its faces take for this many lights, in bytes. Throws InputError past the stated cap.
std::uint64_t check_shadow_memory(const Spec& spec, int lights);

struct Preset {
  std::string name;
  std::string keys;  ///< What it sets, as `key=value,...`.
  std::string summary;
};

/// Every preset; `none` is the last.
const std::vector<Preset>& presets();

struct Key {
  std::string name;
  std::vector<std::string> words;  ///< The values that are words.
  std::string other;               ///< What else it takes, such as "texels"; empty if nothing.
  std::string summary;
};

const std::vector<Key>& keys();

/// The value of `key` in `spec`, as it would be typed.
std::string value_of(const Spec& spec, std::string_view key);

}  // namespace omnishadow
