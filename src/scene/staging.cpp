#include "scene/staging.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "scene/transform.hpp"

namespace omnishadow {
namespace {

// Tells a room, which is best seen from inside, from a thing: it has walls along five sides of its box, and
// something between them.
class RoomSurvey {
 public:
  explicit RoomSurvey(const WorldBox& box) : low_(box.low), size_(box.high - box.low) {}

  void add(const Mesh& mesh, const glm::dmat4& world_from_mesh) {
    // A sample is enough for a dense mesh, each triangle standing for those that are skipped.
    const std::size_t stride = 1 + mesh.triangles.size() / 5000;
    for (std::size_t i = 0; i < mesh.triangles.size(); i += stride) {
      glm::dmat3 corners;
      for (int k = 0; k < 3; ++k) {
        corners[k] = (transform_point(world_from_mesh, mesh.positions[mesh.triangles[i][k]]) - low_) / size_;
      }
      add(corners, static_cast<double>(stride));
    }
  }

  bool is_room() const {
    return furnished_ && std::ranges::count_if(walls_, [](double share) { return share > 0.4; }) >= 5;
  }

 private:
  // The corners are in the unit cube.
  void add(const glm::dmat3& corners, double weight) {
    const glm::dvec3 centre = (corners[0] + corners[1] + corners[2]) / 3.0;
    const glm::dvec3 area = glm::abs(glm::cross(corners[1] - corners[0], corners[2] - corners[0])) / 2.0;
    furnished_ |= glm::all(glm::lessThan(glm::abs(centre - 0.5), glm::dvec3(0.3, 0.4, 0.3)));
    for (int axis = 0; axis < 3; ++axis) {
      if (area[axis] > 0.99 * glm::length(area) && std::abs(centre[axis] - 0.5) > 0.3) {
        walls_[2 * axis + (centre[axis] > 0.5 ? 1 : 0)] += weight * area[axis];
      }
    }
  }

  glm::dvec3 low_;
  glm::dvec3 size_;
  std::array<double, 6> walls_{};
  bool furnished_ = false;
};

bool is_room(const Model& model, const WorldBox& box) {
  if (!glm::all(glm::lessThan(box.low, box.high))) return false;
  RoomSurvey survey(box);
  for (const ModelPiece& piece : model.pieces) {
    for (const glm::dmat4& instance : piece.model_from_mesh) survey.add(model.meshes[piece.mesh], instance);
  }
  return survey.is_room();
}

std::string as_toml(glm::dvec3 point) {
  return fmt::format("[{:.7g}, {:.7g}, {:.7g}]", point.x, point.y, point.z);
}

// Our attenuation is not physical, so only the ratios between a file's intensities mean anything.
void normalise_intensities(std::vector<Placed<Light>>& lights) {
  float brightest = 0;
  for (const Placed<Light>& light : lights) brightest = std::max(brightest, light.thing.intensity);
  for (Placed<Light>& light : lights) {
    light.thing.intensity = brightest > 0 ? std::max(light.thing.intensity, 0.0F) / brightest : 1;
  }
}

}  // namespace

Setting stage_model(const Object& object, std::vector<std::string>& notes) {
  const Model& model = *object.model;
  const WorldBox box = box_round({object});
  Setting setting = model.setting;
  if (!model.true_intensities) normalise_intensities(setting.lights);
  if (setting.camera && !setting.lights.empty()) return setting;

  const bool room = is_room(model, box);
  const double radius = glm::distance(box.low, box.high) / 2;
  if (!(radius > 0 && radius < std::numeric_limits<double>::infinity())) {
    throw InputError("the model has no size, or one that is not finite");
  }
  // Outside, camera and light are on the same side of all three axes, so that a flat model is seen lit.
  glm::dvec3 light = room ? glm::mix(box.low, box.high, glm::dvec3(0.43, 0.7, 0.54))
                          : box.centre() + radius * glm::dvec3(1.5, 1.7, 0.9);
  if (!setting.camera) {
    const glm::dvec3 target = room ? glm::mix(box.low, box.high, glm::dvec3(0.5, 0.35, 0.4)) : box.centre();
    const glm::dvec3 position = room ? glm::mix(box.low, box.high, glm::dvec3(0.62, 0.5, 0.88))
                                     : target + radius * glm::dvec3(0.6, 0.75, 1.75);
    setting.camera = {position,
                      {.world_from_view = view_axes(target - position, {0, 1, 0}).value_or(glm::dmat3(1))}};
    notes.push_back(fmt::format("the model has no perspective camera: placed one {} it, at {}, looking at {}",
                                room ? "inside" : "outside", as_toml(position), as_toml(target)));
  } else if (!room) {
    const Placed<Camera>& camera = *setting.camera;
    const double distance = std::max(glm::distance(camera.position, box.centre()), radius / 4);
    light =
        camera.position + glm::dmat3(camera.thing.world_from_view) * glm::dvec3(0.3, 0.35, -0.1) * distance;
  }
  if (setting.lights.empty()) {
    setting.lights.push_back({light, {.range = 0}});
    notes.push_back(fmt::format("the model has no point light: placed one at {}", as_toml(light)));
  }
  return setting;
}

}  // namespace omnishadow
