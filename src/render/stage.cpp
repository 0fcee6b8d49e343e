#include "render/stage.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/error.hpp"
#include "render/commands.hpp"
#include "render/recipes.hpp"
#include "shadow/distance.hpp"
#include "shadow/frustum.hpp"
#include "shadow/view.hpp"

namespace omnishadow {
namespace {

gl::Texture screen_texture(Device::State& device, const Scene& scene, gl::Format format) {
  const glm::ivec2 size = scene.camera.size;
  const int limit = device.context.features().max_texture_size;
  if (std::max(size.x, size.y) > limit) {
    throw Unsupported(fmt::format("a {}x{} target (the driver's limit is {})", size.x, size.y, limit));
  }
  return gl::Texture({.format = format, .size = size});
}

/// Fills the bound G-buffer with background.
void clear_gbuffer() {
  const glm::uvec4 zero(0);
  glClearBufferuiv(GL_COLOR, 0, &zero.x);
}

/// The sRGB byte for each 10-bit linear level.
std::array<std::uint8_t, 1024> srgb_levels() {
  std::array<std::uint8_t, 1024> table{};
  for (int level = 0; level < 1024; ++level) {
    const double linear = level / 1023.0;
    table[level] =
        std::lround(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055));
  }
  return table;
}

}  // namespace

Stage::Stage(Device& device, const Scene& scene) : state_(std::make_unique<State>(device.state(), scene)) {
  device.context().check();
}

Stage::~Stage() = default;

Stage::State::State(Device::State& owner, const Scene& source)
    : device(owner),
      scene(source),
      clearance(source),
      buffers(source),
      depth_buffer(screen_texture(owner, source, gl::depth24_stencil)),
      gbuffer(screen_texture(owner, source, gl::rg32ui)),
      mask(screen_texture(owner, source, gl::r8)),
      frame(screen_texture(owner, source, gl::rgb10)),
      gbuffer_target({&gbuffer, &depth_buffer}),
      mask_targets{gl::Framebuffer({&mask}), gl::Framebuffer({&mask, &depth_buffer})},
      frame_targets{gl::Framebuffer({&frame}), gl::Framebuffer({&frame, &depth_buffer})} {}

ProgramPair Stage::State::programs(const std::function<gl::ProgramSource(bool)>& recipe) {
  return {&device.program(recipe(false)), buffers.has_cutouts() ? &device.program(recipe(true)) : nullptr};
}

void Stage::State::focus() {
  const glm::vec3 eye = scene.camera.position;
  clip_from_view = clip_from_camera(scene.camera, clearance.around(eye, Clearance::Among::everything,
                                                                   farthest_distance(scene.bounds, eye)));
  least_depth = -clip_from_view[3].z / 4;  // That entry is -2 near.
}

void Stage::State::draw_view(const ProgramPair& pair, const Light* light, const Prepare& prepare,
                             Counters& counters) const {
  const Frustum view(scene.camera.position, clip_from_view);
  const Enabled depth_test(GL_DEPTH_TEST);
  // Near to far, so that less is shaded twice. A room's shell is at distance 0 from inside, hence the
  // farthest corner.
  std::vector<std::pair<float, const Part*>> in_view;
  for (const Part& part : scene.parts) {
    if (!view.touches(part.bounds) ||
        (light != nullptr && distance_to(part.bounds, light->position) > light->range))
      continue;
    in_view.emplace_back(farthest_distance(part.bounds, scene.camera.position), &part);
  }
  std::ranges::sort(in_view);

  buffers.bind();
  for (const bool cutout : {false, true}) {
    const gl::Program* program = pair[cutout ? 1 : 0];
    if (program == nullptr) continue;
    program->use();
    program->set("camera_position", scene.camera.position);
    program->set("clip_from_camera", std::span(&clip_from_view, 1));
    if (prepare) prepare(*program);
    for (const auto& [distance, part] : in_view) {
      if (part->cutout.has_value() != cutout) continue;
      if (part->cutout) buffers.bind_cutout(*part->cutout, *program);
      const glm::ivec3 albedo(glm::round(127.F * glm::sqrt(glm::clamp(part->color, 0.F, 1.F))));
      program->set("albedo", albedo.r | albedo.g << 7 | albedo.b << 14);
      draw_triangles(part->first_triangle, part->triangle_count, 1, counters);
    }
  }
}

void Stage::State::draw_gbuffer(const ProgramPair& pair, Counters& counters) {
  focus();
  begin_pass(gbuffer_target, Rect{.size = scene.camera.size}.area(), counters);
  clear_gbuffer();
  clear_target({}, 1.F);
  draw_view(pair, nullptr, {}, counters);
  gbuffer_author = pair[0];
}

void Stage::State::bind_gbuffer(const gl::Program& program) const {
  gbuffer.bind(gbuffer_unit);
  program.set("picture_size", glm::vec2(scene.camera.size));
  program.set("ray_from_pixel", ray_from_pixel(scene.camera));
  program.set("least_depth", least_depth);
}

std::span<const Caster> Stage::State::casters_for(const Spec& spec) {
  if (!spec.picks_triangles()) return {};
  const bool simplify = spec.simplify > 0;
  if (!casters.contains(simplify)) casters[simplify] = prepare_casters(scene, simplify);
  return casters[simplify];
}

std::span<const Receiver> Stage::State::read_receivers() {
  const auto read = [&](glm::ivec2 rows, std::span<glm::uvec2> texels, int row_length) {
    gbuffer_target.read_rows(gl::rg32ui, rows, std::as_writable_bytes(texels), row_length);
  };
  find_receivers(scene.camera, least_depth, read, sight);
  return sight.receivers;
}

Image Stage::State::read_mask() {
  Image image = mask_targets[0].read_grey();
  device.context.check();
  return image;
}

Image Stage::State::read_frame() {
  static const std::array<std::uint8_t, 1024> srgb = srgb_levels();
  Image image = Image::filled(scene.camera.size.x, scene.camera.size.y, 3);
  std::vector<std::uint32_t> texels(image.bytes.size() / 3);
  frame_targets[0].read(gl::rgb10, texels.data());
  device.context.check();
  std::uint8_t* out = image.bytes.data();
  for (const std::uint32_t texel : texels) {
    *out++ = srgb[texel & 1023U];
    *out++ = srgb[(texel >> 10U) & 1023U];
    *out++ = srgb[(texel >> 20U) & 1023U];
  }
  return image;
}

void Stage::State::spoil() {
  gbuffer_target.bind();
  clear_gbuffer();
  for (const gl::Framebuffer* target : {&mask_targets[1], &frame_targets[1]}) {
    target->bind();
    clear_target(0.5F, 0.F);
  }
  gbuffer_author = nullptr;
}

}  // namespace omnishadow
