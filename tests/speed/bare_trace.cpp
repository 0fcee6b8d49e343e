// The least that a golden can cost: load a scene, build Embree's default tree, and trace one camera ray for
// each pixel and one shadow ray for each light, on every core. It keeps no image, and takes no care at edges.

#include <fmt/core.h>

#include <atomic>
#include <cmath>
#include <cstring>
#include <glm/trigonometric.hpp>

#include "base/parallel.hpp"
#include "scene/load.hpp"

#if OMNISHADOW_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace omnishadow {
namespace {

/// Returns how far along `direction` the ray ended: below 0 where a shadow ray was blocked.
float trace(RTCScene world, glm::vec3 from, glm::vec3 direction, bool shadow) {
  RTCRayHit query{.ray = {from.x, from.y, from.z, shadow ? 1e-4F : 0, direction.x, direction.y, direction.z,
                          0, shadow ? 1 : INFINITY, UINT32_MAX}};
#if OMNISHADOW_EMBREE >= 4
  shadow ? rtcOccluded1(world, &query.ray) : rtcIntersect1(world, &query);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  shadow ? rtcOccluded1(world, &context, &query.ray) : rtcIntersect1(world, &context, &query);
#endif
  return query.ray.tfar;
}

RTCScene build_tree(const Scene& scene) {
  RTCDevice device = rtcNewDevice(nullptr);
  RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  const auto fill = [&](RTCBufferType type, RTCFormat format, const auto& items) {
    std::memcpy(rtcSetNewGeometryBuffer(mesh, type, 0, format, 12, items.size()), items.data(),
                12 * items.size());
  };
  fill(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, scene.positions);
  fill(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, scene.triangles);
  rtcCommitGeometry(mesh);
  RTCScene world = rtcNewScene(device);
  rtcAttachGeometry(world, mesh);
  rtcCommitScene(world);
  return world;
}

long count_shadowed(const Scene& scene) {
  RTCScene world = build_tree(scene);
  const Camera& camera = scene.camera;
  const glm::vec2 centre = glm::vec2(camera.size - 1) / 2.F;
  const float pixel = 2 * std::tan(glm::radians(camera.fov / 2)) / static_cast<float>(camera.size.y);
  std::atomic<long> shadowed = 0;
  parallel_for(camera.size.y, [&](std::size_t y) {
    long in_row = 0;
    for (int x = 0; x < camera.size.x; ++x) {
      const glm::vec3 direction = camera.world_from_view * glm::vec3((glm::vec2(x, y) - centre) * pixel, -1);
      const float depth = trace(world, camera.position, direction, false);
      if (std::isinf(depth)) continue;
      const glm::vec3 point = camera.position + direction * depth;
      for (const Light& light : scene.lights)
        in_row += trace(world, point, light.position - point, true) < 0 ? 1 : 0;
    }
    shadowed += in_row;
  });
  return shadowed;
}

}  // namespace
}  // namespace omnishadow

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: bare_trace SCENE");
  using namespace omnishadow;
  fmt::print("{} shadowed\n", count_shadowed(load_scene(find_scene(argv[1]).file)));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
