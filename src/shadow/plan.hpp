#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <glm/common.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "spec/spec.hpp"

namespace omnishadow {

struct Rect {
  glm::ivec2 origin{};
  glm::ivec2 size{};

  bool empty() const { return size.x <= 0 || size.y <= 0; }
  std::int64_t area() const { return empty() ? 0 : std::int64_t{size.x} * size.y; }
  bool operator==(const Rect&) const = default;
};

/// One face of one light. A point at (s, t, depth) in face space has the slope (s, t) / depth, and lands
/// `(slope - corner) * density` texels from the origin of the tile.
struct FacePlan {
  Rect tile;  ///< With its gutter. Empty if the face is not drawn.
  glm::vec2 corner{-1};
  float density = 1;

  glm::vec2 texel_of(glm::vec2 slope) const { return (slope - corner) * density; }
  glm::vec2 far_corner() const { return corner + glm::vec2(tile.size) / density; }
  /// The steepest slope on the tile.
  float half_extent() const {
    const glm::vec2 extent = glm::max(-corner, far_corner());
    return glm::max(extent.x, extent.y);
  }
};

/// The 90 degrees of a face in `size` texels, with `gutter` more on each side.
FacePlan whole_face(int size, int gutter);

/// What a light does to a cell of the picture.
enum class Shade : std::uint8_t {
  unreached,
  away,      ///< All of it faces away from the light.
  lit,       ///< No caster can fall on it, so it needs no lookup.
  dark,      ///< All of it is in full shadow, so it needs none either.
  shadowed,  ///< Some of it may be.
};

/// A run of triangles, and the faces that it is drawn to.
struct Draw {
  static constexpr int opaque = -1;

  std::uint32_t first_triangle = 0;
  std::uint32_t triangle_count = 0;
  unsigned faces = 0;        ///< A bit for each.
  int cutout_part = opaque;  ///< The part whose cutout applies.
};

/// A cell to try against one face, once that is drawn.
struct CellProbe {
  int index = 0;
  Rect texels;  ///< All that its lookups may read there, from the tile's origin; empty if it is in parts.
  float nearest = 0;         ///< Its least depth there.
  glm::vec2 shift{};         ///< The texels by which the normal offset moves its lookups, if it is flat.
  bool near_cutout = false;  ///< GL has yet to draw something that may shadow it.
};

struct LightPlan {
  Rect reach;                ///< The pixels that it may light. If empty, the light costs nothing.
  std::vector<Shade> cells;  ///< Row by row. Without them, all of its reach may be shadowed.
  int page = -1;             ///< The texture that holds its faces, or -1 if it has none.
  float near = 0;
  std::array<FacePlan, 6> faces;
  std::vector<Draw> draws;

  // Where the CPU draws.
  std::array<std::vector<Rect>, 6> bands;  ///< As `bands_of`, if they are narrower than their tiles.
  std::array<std::vector<CellProbe>, 6> probes;
};

/// The rows of a tile that the CPU draws at once.
constexpr int band_rows = 32;

/// The part of a face's tile that is drawn in each `band_rows` of its rows, from the tile's origin.
std::vector<Rect> bands_of(const LightPlan& plan, int face);

/// What to draw for one frame, and where. The shadow pass and the lookup both read it.
struct FramePlan {
  Depth depth = Depth::d24;       ///< Never `automatic`.
  std::vector<LightPlan> lights;  ///< One for each of the scene's.
  /// What the draws index, where the technique picks its own triangles; else they index the scene's.
  std::vector<glm::uvec3> triangles;
};

bool has_cutouts(const LightPlan& plan);

/// Appends `draw`, or extends the last one if it follows on and is drawn the same way.
void append_draw(std::vector<Draw>& draws, const Draw& draw);

/// The rotation or reflection into the space of a face, by the GL specification's cube-face table.
/// A paraboloid's two faces are the cube's +Y and -Y.
glm::mat3 face_from_world(Storage storage, int face);

/// Projects a point, relative to the light, on to a face's tile, with the far plane at infinity.
glm::mat4 clip_from_light(Storage storage, const LightPlan& light, int face);

}  // namespace omnishadow
