#include "truth/tracer.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>
#if OMNISHADOW_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "truth/surface.hpp"
#include "truth/truth.hpp"

namespace omnishadow {
namespace {

// All that differs between Embree 3 and 4.
#if OMNISHADOW_EMBREE >= 4
using EmbreeContext = RTCRayQueryContext;

void intersect(const int* valid, RTCScene scene, EmbreeContext& context, RTCRayHit8& rays) {
  rtcInitRayQueryContext(&context);
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  arguments.context = &context;
  rtcIntersect8(valid, scene, &rays, &arguments);
}

void occlude(const int* valid, RTCScene scene, EmbreeContext& context, RTCRay8& rays) {
  rtcInitRayQueryContext(&context);
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  arguments.context = &context;
  rtcOccluded8(valid, scene, &rays, &arguments);
}
#else
using EmbreeContext = RTCIntersectContext;

EmbreeContext* coherent(EmbreeContext& context) {
  rtcInitIntersectContext(&context);
  context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  return &context;
}

void intersect(const int* valid, RTCScene scene, EmbreeContext& context, RTCRayHit8& rays) {
  rtcIntersect8(valid, scene, coherent(context), &rays);
}

void occlude(const int* valid, RTCScene scene, EmbreeContext& context, RTCRay8& rays) {
  rtcOccluded8(valid, scene, coherent(context), &rays);
}
#endif

// What the filter needs to know of a packet. Embree hands back the address of the first member.
struct Query {
  EmbreeContext context;
  const Scene* scene = nullptr;
  bool plain = true;  // Every part is opaque and casts.
  bool casters_only = false;
  const RayStart* receivers = nullptr;  // For shadow rays.
  glm::dvec3 light{};
};

bool is_there(const Query& query, std::uint32_t triangle, double u, double v) {
  const Scene& scene = *query.scene;
  const Part& part = part_of(scene, triangle);
  if (query.casters_only && !part.casts) return false;
  if (!part.cutout) return true;
  const auto uv = [&](int corner) { return glm::dvec2(scene.uvs[scene.triangles[triangle][corner]]); };
  return !is_cut_away(*part.cutout, (1 - u - v) * uv(0) + u * uv(1) + v * uv(2));
}

// Embree decides in floats whether a ray passes within a triangle's edges. Whether its two ends are really on
// opposite sides is decided here, in doubles and across the plane, so that no tolerance grows at a slant.
bool separates(const TrianglePlane& plane, const RayStart& receiver, glm::dvec3 light) {
  const double below = plane.height_of(receiver.point);
  const double above = plane.height_of(light);
  return below * above < 0 && std::abs(below) > plane.slack + receiver.slack &&
         std::abs(above) > plane.slack + float_rounding * glm::dot(glm::abs(plane.normal), glm::abs(light));
}

void filter_hits(const RTCFilterFunctionNArguments* hits) {
  const Query& query = *reinterpret_cast<const Query*>(hits->context);
  std::uint32_t known = Hit::none;
  TrianglePlane plane;
  for (unsigned i = 0; i < hits->N; ++i) {
    if (hits->valid[i] == 0) continue;
    const std::uint32_t triangle = RTCHitN_primID(hits->hit, hits->N, i);
    bool counts = query.plain || is_there(query, triangle, RTCHitN_u(hits->hit, hits->N, i),
                                          RTCHitN_v(hits->hit, hits->N, i));
    if (counts && query.receivers != nullptr) {
      if (triangle != known) plane = plane_of(*query.scene, known = triangle);
      counts = separates(plane, query.receivers[RTCRayN_id(hits->ray, hits->N, i)], query.light);
    }
    if (!counts) hits->valid[i] = 0;
  }
}

void set_ray(RTCRay8& rays, int lane, glm::vec3 origin, glm::vec3 direction, float end) {
  rays.org_x[lane] = origin.x;
  rays.org_y[lane] = origin.y;
  rays.org_z[lane] = origin.z;
  rays.dir_x[lane] = direction.x;
  rays.dir_y[lane] = direction.y;
  rays.dir_z[lane] = direction.z;
  rays.tfar[lane] = end;
  rays.mask[lane] = UINT32_MAX;
  rays.id[lane] = lane;
}

}  // namespace

struct Tracer::State {
  std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device{rtcNewDevice(nullptr), rtcReleaseDevice};
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> world{nullptr, rtcReleaseScene};
  const Scene* scene = nullptr;
  bool plain = true;

  void check() const {
    const RTCError error = rtcGetDeviceError(device.get());
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != RTC_ERROR_NONE)
      throw std::runtime_error(fmt::format("Embree failed with error {}", static_cast<int>(error)));
  }
};

Tracer::Tracer(const Scene& scene) : state_(std::make_unique<State>()) {
  state_->check();
  RTCDevice device = state_->device.get();
  if (rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED) == 0 ||
      rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_BACKFACE_CULLING_ENABLED) != 0) {
    throw std::runtime_error("this Embree was built without filter functions, or with back-face culling");
  }
  state_->scene = &scene;
  state_->plain =
      std::ranges::all_of(scene.parts, [](const Part& part) { return part.casts && !part.cutout; });

  const std::unique_ptr<RTCGeometryTy, decltype(&rtcReleaseGeometry)> owner(
      rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
  RTCGeometry geometry = owner.get();
  // Embree reads past the last vertex, so the vertices go in a buffer of its own.
  void* vertices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                           sizeof(glm::vec3), scene.positions.size());
  state_->check();
  std::ranges::copy(scene.positions, static_cast<glm::vec3*>(vertices));
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, scene.triangles.data(), 0,
                             sizeof(glm::uvec3), scene.triangles.size());
  if (!state_->plain) rtcSetGeometryIntersectFilterFunction(geometry, filter_hits);
  rtcSetGeometryOccludedFilterFunction(geometry, filter_hits);
  // With more triangles than pixels to judge, a good tree costs more to build than it saves.
  const bool few_rays =
      scene.triangles.size() > scene.lights.size() * scene.camera.size.x * scene.camera.size.y;
  const RTCBuildQuality quality = few_rays ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM;
  rtcSetGeometryBuildQuality(geometry, quality);
  rtcCommitGeometry(geometry);

  state_->world.reset(rtcNewScene(device));
  rtcSetSceneFlags(state_->world.get(), RTC_SCENE_FLAG_ROBUST);
  rtcSetSceneBuildQuality(state_->world.get(), quality);
  rtcAttachGeometry(state_->world.get(), geometry);
  rtcCommitScene(state_->world.get());
  state_->check();
}

Tracer::~Tracer() = default;

Lanes<Hit> Tracer::first_hits(glm::vec3 origin, const Lanes<glm::vec3>& directions, unsigned lanes,
                              Among among) const {
  alignas(32) Lanes<int> valid{};
  RTCRayHit8 rays{};
  for (int lane = 0; lane < packet_size; ++lane) {
    valid[lane] = -static_cast<int>(lanes >> lane & 1);
    set_ray(rays.ray, lane, origin, directions[lane], std::numeric_limits<float>::infinity());
    rays.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
    rays.hit.primID[lane] = Hit::none;
  }
  Query query{.scene = state_->scene, .plain = state_->plain, .casters_only = among == Among::casters};
  intersect(valid.data(), state_->world.get(), query.context, rays);
  Lanes<Hit> hits;
  for (int lane = 0; lane < packet_size; ++lane) hits[lane] = {rays.hit.primID[lane], rays.ray.tfar[lane]};
  return hits;
}

unsigned Tracer::blocked(const Lanes<RayStart>& receivers, glm::vec3 light, unsigned lanes) const {
  alignas(32) Lanes<int> valid{};
  RTCRay8 rays{};
  for (int lane = 0; lane < packet_size; ++lane) {
    valid[lane] = -static_cast<int>(lanes >> lane & 1);
    // Starting just off the surface spares the filter nearly all the hits that it would refuse.
    const glm::vec3 start = receivers[lane].point + receivers[lane].slack * receivers[lane].normal;
    set_ray(rays, lane, start, off_the_grid(light - start), 1);
  }
  Query query{.scene = state_->scene,
              .plain = state_->plain,
              .casters_only = true,
              .receivers = receivers.data(),
              .light = light};
  occlude(valid.data(), state_->world.get(), query.context, rays);
  unsigned found = 0;
  for (int lane = 0; lane < packet_size; ++lane) found |= (rays.tfar[lane] < 0 ? 1U : 0U) << lane;
  return found & lanes;
}

std::string tracer_version() { return "Embree " RTC_VERSION_STRING; }

}  // namespace omnishadow
