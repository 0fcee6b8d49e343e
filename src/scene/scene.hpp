#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <glm/common.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "image/image.hpp"

namespace omnishadow {

/// An axis-aligned box; empty until a point is added.
struct Bounds {
  glm::vec3 low{std::numeric_limits<float>::infinity()};
  glm::vec3 high{-std::numeric_limits<float>::infinity()};

  void add(glm::vec3 point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  void add(const Bounds& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
  bool empty() const { return low.x > high.x; }
};

/// A pinhole camera with square pixels.
struct Camera {
  glm::vec3 position{};
  glm::mat3 world_from_view{1};  ///< Columns: right, up, back. The camera looks down its -Z.
  float fov = 60;                ///< Vertical, in degrees.
  glm::ivec2 size{1280, 720};
};

/// Six square sRGB images of one size, three channels, in GL's face order: +X, -X, +Y, -Y, +Z, -Z.
/// The first row of each is t = 0 in the GL specification's cube-face table.
using Cookie = std::array<Image, 6>;

struct Light {
  glm::vec3 position{};
  float range = 1;
  glm::vec3 color{1};  ///< Linear.
  float intensity = 1;
  glm::mat3 world_from_light{1};  ///< Turns the cookie.
  std::shared_ptr<const Cookie> cookie;
  bool shadows = true;  ///< If not, its mask is lit wherever it is judged.
};

enum class Wrap { repeat, clamp, mirror };

/// A surface is absent where `scale` times the alpha, read bilinearly and in [0, 1], is below `cutoff`.
struct Cutout {
  std::shared_ptr<const Image> alpha;  ///< One channel; its first row is v = 0.
  std::array<Wrap, 2> wrap{Wrap::repeat, Wrap::repeat};
  float scale = 1;
  float cutoff = 0.5F;
};

/// A run of triangles with one name and material: the unit that `cull=faces` keeps or drops.
struct Part {
  std::string name;
  std::uint32_t first_triangle = 0;
  std::uint32_t triangle_count = 0;  ///< At least 1.
  std::uint32_t first_vertex = 0;    ///< Its triangles use these vertices, and no other part does.
  std::uint32_t vertex_count = 0;
  Bounds bounds;
  glm::vec3 color{0.8F};  ///< Linear albedo.
  std::optional<Cutout> cutout;
  bool casts = true;
};

/// A scene as both the truth and GL see it: flat, in world space, with `origin` already subtracted from every
/// position. Surfaces are two-sided and shaded by their geometric normal, so there are no vertex normals.
struct Scene {
  std::string name;
  std::string description;
  std::filesystem::path file;
  glm::dvec3 origin{};  ///< Where this scene's (0, 0, 0) lies in the coordinates of its file.

  Camera camera;
  std::vector<Light> lights;
  glm::vec3 ambient{0.05F};
  float shadow_strength = 1;  ///< A full shadow removes this share of a light.
  int shadow_size = 1024;     ///< The presets' `size` in this scene.

  std::vector<glm::vec3> positions;   ///< Finite, and welded within each part.
  std::vector<glm::vec2> uvs;         ///< One for each position, or none where no part has a cutout.
  std::vector<glm::uvec3> triangles;  ///< Indices into `positions`; some may be degenerate.
  std::vector<Part> parts;            ///< In the order of their triangles and vertices.
  Bounds bounds;

  std::vector<std::string> notes;  ///< What the loader chose or skipped, for the user to read.
};

}  // namespace omnishadow
