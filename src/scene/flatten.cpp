#include "scene/flatten.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "scene/transform.hpp"

namespace omnishadow {
namespace {

// Where a part's vertices come from.
struct PartSource {
  const Mesh* mesh;
  const glm::dmat4* world_from_model;
  const glm::dmat4* model_from_mesh;
};

// Floats are finest at the origin, so it goes where the action is: on each axis, the middle one of the
// camera, the lights and the geometry. Any one of them may be far from the others, as the centre of a huge
// ground is. It is snapped to a coarse grid, so that an ordinary scene is not moved at all.
glm::dvec3 choose_origin(const WorldBox& box, glm::dvec3 camera, const std::vector<Placed<Light>>& lights) {
  glm::dvec3 light(0);
  for (const Placed<Light>& placed : lights) light += placed.position;
  light /= static_cast<double>(lights.size());
  const glm::dvec3 middle = glm::clamp(box.centre(), glm::min(camera, light), glm::max(camera, light));
  const double spread = std::min(glm::distance(camera, light), glm::distance(box.low, box.high));
  if (glm::length(middle) <= 4 * spread) return glm::dvec3(0);
  if (!(spread > 1e-30)) return middle;
  const double step = std::ldexp(1.0, std::ilogb(spread));
  return glm::round(middle / step) * step + 0.0;
}

glm::vec3 recentred(glm::dvec3 point, glm::dvec3 origin, std::string_view what) {
  const glm::dvec3 moved = point - origin;
  if (!glm::all(glm::lessThanEqual(glm::abs(moved), glm::dvec3(limits::coordinate)))) {
    throw InputError(
        fmt::format("{} is not finite, or is more than the limit of {:g} units from the rest of the scene",
                    what, limits::coordinate));
  }
  return moved + 0.0;
}

void check_masks(glm::ivec2 size, std::size_t lights) {
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > limits::image_side) {
    throw InputError(fmt::format("the image is {}x{}, but each side must be from 1 to the limit of {}",
                                 size.x, size.y, limits::image_side));
  }
  if (lights > limits::lights) {
    throw InputError(fmt::format("{} lights are past the limit of {}", lights, limits::lights));
  }
  if (lights * size.x * size.y > limits::mask_bytes) {
    throw InputError(fmt::format("the masks of {} lights at {}x{} are past the limit of {} MiB", lights,
                                 size.x, size.y, limits::mask_bytes >> 20));
  }
}

std::string part_name(const Object& object, const ModelPiece& piece) {
  if (!piece.name.empty()) return piece.name;
  if (!piece.material.name.empty()) return piece.material.name;
  return piece.aliases.empty() ? object.name : piece.aliases.back();
}

// Fills in `scene.parts`, but for their bounds, and sizes the arrays that they index.
std::vector<PartSource> lay_out_parts(const std::vector<Object>& objects, Scene& scene) {
  std::vector<PartSource> sources;
  std::uint32_t triangles = 0;
  std::uint32_t vertices = 0;
  for (const Object& object : objects) {
    for (const ModelPiece& piece : object.model->pieces) {
      const Mesh& mesh = object.model->meshes[piece.mesh];
      Part part{.name = part_name(object, piece),
                .triangle_count = static_cast<std::uint32_t>(mesh.triangles.size()),
                .vertex_count = static_cast<std::uint32_t>(mesh.positions.size()),
                .color = piece.material.color,
                .cutout = piece.material.cutout,
                .casts = object.casts && piece.casts &&
                         std::ranges::none_of(object.no_cast,
                                              [&](auto& pattern) { return matches(pattern, piece); })};
      for (std::size_t copy = 0; copy < object.world_from_model.size(); ++copy) {
        if (!object.colors.empty()) part.color = object.colors[copy % object.colors.size()];
        for (const glm::dmat4& model_from_mesh : piece.model_from_mesh) {
          part.first_triangle = std::exchange(triangles, triangles + part.triangle_count);
          part.first_vertex = std::exchange(vertices, vertices + part.vertex_count);
          scene.parts.push_back(part);
          sources.push_back({&mesh, &object.world_from_model[copy], &model_from_mesh});
        }
      }
    }
  }
  scene.triangles.resize(triangles);
  scene.positions.resize(vertices);
  if (std::ranges::any_of(scene.parts, [](const Part& part) { return part.cutout.has_value(); })) {
    scene.uvs.resize(vertices, glm::vec2(0));
  }
  return sources;
}

void bake_part(const PartSource& source, Part& part, Scene& scene) {
  const Mesh& mesh = *source.mesh;
  const glm::dmat4 world_from_mesh = *source.world_from_model * *source.model_from_mesh;
  glm::vec3* position = &scene.positions[part.first_vertex];
  for (const glm::vec3& local : mesh.positions) {
    *position = recentred(transform_point(world_from_mesh, local), scene.origin, "a vertex");
    part.bounds.add(*position++);
  }
  if (part.cutout) std::ranges::copy(mesh.uvs, &scene.uvs[part.first_vertex]);
  const bool mirrored = glm::determinant(glm::dmat3(world_from_mesh)) < 0;
  glm::uvec3* triangle = &scene.triangles[part.first_triangle];
  for (const glm::uvec3& local : mesh.triangles) {
    *triangle++ = part.first_vertex + (mirrored ? glm::uvec3(local.x, local.z, local.y) : local);
  }
}

// Half as far again as the farthest corner, so that the corner is still well lit.
float default_range(glm::dvec3 light, const Bounds& bounds) {
  const glm::dvec3 farthest =
      glm::max(glm::abs(light - glm::dvec3(bounds.low)), glm::abs(light - glm::dvec3(bounds.high)));
  return std::max(static_cast<float>(1.5 * glm::length(farthest)), std::numeric_limits<float>::min());
}

}  // namespace

std::vector<std::string> names_of(const ModelPiece& piece) {
  std::vector<std::string> names = piece.aliases;
  names.push_back(piece.name);
  names.push_back(piece.material.name);
  std::erase(names, "");
  return names;
}

bool matches(const std::string& pattern, const ModelPiece& piece) {
  return std::ranges::any_of(names_of(piece), [&](const std::string& name) {
    return name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

WorldBox box_round(const std::vector<Object>& objects) {
  double triangles = 0;
  for (const Object& object : objects)
    triangles += object.model->triangle_count() * object.world_from_model.size();
  if (triangles == 0) throw InputError("the scene has no triangles");
  check_triangle_count(triangles);

  WorldBox box;
  const auto add = [&](const Bounds& local, const glm::dmat4& world_from_mesh) {
    for (int corner = 0; corner < 8; ++corner) {
      const glm::bvec3 is_high(corner & 1, corner & 2, corner & 4);
      const glm::dvec3 point = transform_point(world_from_mesh, glm::mix(local.low, local.high, is_high));
      box = {glm::min(box.low, point), glm::max(box.high, point)};
    }
  };
  for (const Object& object : objects) {
    for (const ModelPiece& piece : object.model->pieces) {
      for (const glm::dmat4& copy : object.world_from_model) {
        for (const glm::dmat4& instance : piece.model_from_mesh)
          add(object.model->meshes[piece.mesh].bounds, copy * instance);
      }
    }
  }
  return box;
}

Scene flatten(const std::vector<Object>& objects, const Setting& setting) {
  const Placed<Camera>& camera = setting.camera.value();
  check_masks(camera.thing.size, setting.lights.size());
  Scene scene{.origin = choose_origin(box_round(objects), camera.position, setting.lights),
              .camera = camera.thing,
              .ambient = setting.ambient,
              .shadow_strength = setting.shadow_strength};
  scene.camera.position = recentred(camera.position, scene.origin, "the camera");

  const std::vector<PartSource> sources = lay_out_parts(objects, scene);
  const std::size_t parts_for_each_task = 1 + sources.size() * 20'000 / scene.triangles.size();
  parallel_ranges(sources.size(), parts_for_each_task, [&](std::size_t first, std::size_t last) {
    for (std::size_t part = first; part < last; ++part) bake_part(sources[part], scene.parts[part], scene);
  });
  for (const Part& part : scene.parts) scene.bounds.add(part.bounds);

  for (const Placed<Light>& placed : setting.lights) {
    Light& light = scene.lights.emplace_back(placed.thing);
    light.position = recentred(placed.position, scene.origin, "a light");
    if (light.range == 0) light.range = default_range(light.position, scene.bounds);
  }
  return scene;
}

}  // namespace omnishadow
