#include "truth/truth.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "scene/transform.hpp"
#include "truth/enclosure.hpp"
#include "truth/surface.hpp"
#include "truth/tracer.hpp"

namespace omnishadow {
namespace {

constexpr int packet_width = 4;
constexpr int packet_height = packet_size / packet_width;
constexpr double least_judged_cosine = 0.01;
constexpr double sine_of_one_degree = 0.017452406437283512;

// The border between two faces is the plane where the two largest components are equal in size.
bool is_near_face_border(glm::dvec3 from_light, double distance_squared) {
  const glm::dvec3 size = glm::abs(from_light);
  const double larger = std::max(size.x, size.y);
  const double gap = std::max(larger, size.z) - std::max(std::min(size.x, size.y), std::min(larger, size.z));
  return gap * gap <= 2 * sine_of_one_degree * sine_of_one_degree * distance_squared;
}

// Traces the image a packet of pixels at a time: once from the camera, then once for each light.
class ImageTracer {
 public:
  ImageTracer(const Scene& scene, const Tracer& tracer, std::vector<LightTruth>& lights)
      : scene_(scene), tracer_(tracer), lights_(lights) {
    const Camera& camera = scene.camera;
    const glm::dvec2 half = cos_sin(camera.fov / 2.0);
    const double pixel = 2 * half.y / half.x / camera.size.y;
    const glm::dmat3 axes = camera.world_from_view;
    escape_ = std::min(grid_escape, pixel / 256);
    across_ = pixel * axes[0];
    down_ = -pixel * axes[1];
    first_ = -axes[2] - across_ * ((camera.size.x - 1) / 2.0) - down_ * ((camera.size.y - 1) / 2.0);
  }

  void trace_band(int top) {
    Lanes<RayStart> receivers;
    bool seen = false;
    bool judged = false;
    for (int left = 0; left < scene_.camera.size.x; left += packet_width) {
      const unsigned lanes = find_receivers({left, top}, receivers);
      seen |= lanes != 0;
      for (std::size_t light = 0; light < lights_.size() && lanes != 0; ++light) {
        judged |= judge({left, top}, receivers, lanes, scene_.lights[light], lights_[light]);
      }
    }
    if (seen) any_seen = true;
    if (judged) any_judged = true;
  }

  std::atomic<bool> any_seen = false;
  std::atomic<bool> any_judged = false;

 private:
  static glm::ivec2 pixel_of(glm::ivec2 corner, unsigned lane) {
    return corner + glm::ivec2(lane % packet_width, lane / packet_width);
  }

  // Gives the lanes in which the camera sees a surface.
  unsigned find_receivers(glm::ivec2 corner, Lanes<RayStart>& receivers) const {
    const Camera& camera = scene_.camera;
    Lanes<glm::vec3> directions;
    unsigned lanes = 0;
    for (int lane = 0; lane < packet_size; ++lane) {
      const glm::ivec2 pixel = pixel_of(corner, lane);
      directions[lane] = off_the_grid(
          first_ + across_ * static_cast<double>(pixel.x) + down_ * static_cast<double>(pixel.y), escape_);
      if (pixel.x < camera.size.x && pixel.y < camera.size.y) lanes |= 1U << lane;
    }
    const Lanes<Hit> hits = tracer_.first_hits(camera.position, directions, lanes, Tracer::Among::all);

    const glm::dvec3 eye = camera.position;
    std::uint32_t known = Hit::none;
    TrianglePlane plane;
    unsigned seen = 0;
    for (int lane = 0; lane < packet_size; ++lane) {
      if (hits[lane].triangle == Hit::none) continue;
      if (hits[lane].triangle != known) plane = plane_of(scene_, known = hits[lane].triangle);
      // Embree's distance is a float, and would leave the point well off a far or large triangle.
      const glm::dvec3 direction = directions[lane];
      const double approach = glm::dot(plane.normal, direction);
      const glm::dvec3 travel =
          direction * (approach != 0 ? -plane.height_of(eye) / approach : hits[lane].distance);
      receivers[lane] = {.point = eye + travel,
                         .normal = approach > 0 ? -plane.normal : plane.normal,
                         .slack = plane.slack + float_rounding * (largest_component(eye + travel) +
                                                                  largest_component(travel))};
      seen |= 1U << lane;
    }
    return seen;
  }

  // Gives whether any of the pixels is judged.
  bool judge(glm::ivec2 corner, const Lanes<RayStart>& receivers, unsigned lanes, const Light& light,
             LightTruth& truth) const {
    const glm::dvec3 position = light.position;
    const double range_squared = static_cast<double>(light.range) * light.range;
    unsigned judged = 0;
    unsigned seams = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const glm::dvec3 to_light = position - receivers[lane].point;
      const double distance_squared = glm::dot(to_light, to_light);
      const double facing = glm::dot(receivers[lane].normal, to_light);
      if (distance_squared > range_squared || facing <= 0 ||
          facing * facing <= least_judged_cosine * least_judged_cosine * distance_squared) {
        continue;
      }
      judged |= 1U << lane;
      if (is_near_face_border(to_light, distance_squared)) seams |= 1U << lane;
    }
    if (judged == 0) return false;

    const unsigned blocked = light.shadows ? tracer_.blocked(receivers, light.position, judged) : 0;
    for (; judged != 0; judged &= judged - 1) {
      const int lane = std::countr_zero(judged);
      const glm::ivec2 pixel = pixel_of(corner, lane);
      truth.golden.at(pixel.x, pixel.y) = (blocked >> lane & 1) != 0 ? visibility::shadowed : visibility::lit;
      if ((seams >> lane & 1) != 0) truth.seams.at(pixel.x, pixel.y) = 255;
    }
    return true;
  }

  const Scene& scene_;
  const Tracer& tracer_;
  std::vector<LightTruth>& lights_;
  glm::dvec3 first_{};  // The direction through the top left pixel's centre, and the steps to its neighbours.
  glm::dvec3 across_{};
  glm::dvec3 down_{};
  double escape_ = 0;
};

}  // namespace

Truth trace_truth(const Scene& scene) {
  const glm::ivec2 size = scene.camera.size;
  Truth truth;
  truth.lights.resize(scene.lights.size());
  parallel_for(truth.lights.size(), [&](std::size_t light) {
    truth.lights[light] = {Image::filled(size.x, size.y, 1, visibility::not_judged),
                           Image::filled(size.x, size.y)};
  });

  const Tracer tracer(scene);
  ImageTracer image(scene, tracer, truth.lights);
  parallel_for((size.y + packet_height - 1) / packet_height,
               [&](std::size_t band) { image.trace_band(static_cast<int>(band) * packet_height); });
  if (!image.any_judged) {
    throw InputError(fmt::format(
        "{}: no pixel is judged, because {}", scene.file.string(),
        image.any_seen ? "all that the camera sees faces away from the lights or is beyond their range"
                       : "the camera sees nothing: check its position and target"));
  }
  for (std::size_t light = 0; light < truth.lights.size(); ++light) {
    if (auto note = describe_enclosure(scene, tracer, light, truth.lights[light].golden))
      truth.notes.push_back(*note);
  }
  return truth;
}

}  // namespace omnishadow
