#include "bench/calibration.hpp"

#include <array>

namespace omnishadow::bench {
namespace {

constexpr int specks = 256 * 128;

/// A lattice of triangles far smaller than a pixel, so that nearly all the work is in their set-up.
constexpr const char* specks_shader = R"(
out vec2 place;
void main() {
  int speck = gl_VertexID / 3;
  int corner = gl_VertexID % 3;
  place = (vec2(speck % 256, speck / 256) + 0.4 * vec2(corner == 1, corner == 2)) / vec2(257, 129);
  gl_Position = vec4(2.0 * place - 1.0, 0, 1);
})";

constexpr const char* cover_shader = R"(
out vec2 place;
void main() {
  place = 2.0 * vec2(gl_VertexID == 1, gl_VertexID == 2);
  gl_Position = vec4(2.0 * place - 1.0, 0, 1);
})";

constexpr const char* ramp_shader = R"(
in vec2 place;
out vec4 color;
void main() { color = vec4(place, inversesqrt(1.0 + dot(place, place)), 1); })";

gl::ProgramSource source_of(const gl::Context& context, const char* vertex_shader) {
  const char* header =
      context.features().es ? "#version 300 es\nprecision highp float;\n" : "#version 330 core\n";
  return {{GL_VERTEX_SHADER, header, {{"calibration", vertex_shader}}},
          {GL_FRAGMENT_SHADER, header, {{"calibration", ramp_shader}}}};
}

}  // namespace

Calibration::Calibration(const gl::Context& context)
    : geometry_(source_of(context, specks_shader)),
      fill_(source_of(context, cover_shader)),
      small_({.size = {64, 64}}),
      large_({.size = {2048, 1024}}),
      small_target_({&small_}),
      large_target_({&large_}) {
  for (const Work& work : works()) work();
  context.finish();
}

std::vector<Work> Calibration::works() const {
  return {[this] { draw(geometry_, small_target_, specks); }, [this] { draw(fill_, large_target_, 1); }};
}

void Calibration::draw(const gl::Program& program, const gl::Framebuffer& target, int triangles) const {
  target.bind();
  constexpr std::array<float, 4> black{};
  glClearBufferfv(GL_COLOR, 0, black.data());
  program.use();
  glBindVertexArray(no_attributes_.id());
  glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
}

}  // namespace omnishadow::bench
