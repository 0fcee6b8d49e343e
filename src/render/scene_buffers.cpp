#include "render/scene_buffers.hpp"

#include <glm/matrix.hpp>

#include "render/recipes.hpp"

namespace omnishadow {
namespace {

GLenum wrap_mode(Wrap wrap) {
  constexpr std::array<GLenum, 3> modes{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  return modes[static_cast<int>(wrap)];
}

}  // namespace

SceneBuffers::SceneBuffers(const Scene& scene) {
  for (const Part& part : scene.parts) {
    if (!part.cutout) continue;
    const Image& alpha = *part.cutout->alpha;
    const std::array<Wrap, 2> wrap = part.cutout->wrap;
    alphas_.try_emplace({&alpha, wrap},
                        gl::TextureSettings{.format = gl::r8,
                                            .size = {alpha.width, alpha.height},
                                            .linear = true,
                                            .wrap = {wrap_mode(wrap[0]), wrap_mode(wrap[1])}},
                        std::array<const void*, 1>{alpha.bytes.data()});
  }
  for (const Light& light : scene.lights) {
    if (!light.cookie) continue;
    std::array<const void*, 6> faces{};
    for (int face = 0; face < 6; ++face) faces[face] = (*light.cookie)[face].bytes.data();
    cookies_.try_emplace(
        light.cookie.get(),
        gl::TextureSettings{GL_TEXTURE_CUBE_MAP, gl::srgb8, glm::ivec2(light.cookie->front().width), true},
        faces);
  }
  gl::upload(GL_ARRAY_BUFFER, positions_, scene.positions);
  gl::upload(GL_ARRAY_BUFFER, uvs_, scene.uvs);
  describe(array_, triangles_);
  gl::upload(GL_ELEMENT_ARRAY_BUFFER, triangles_, scene.triangles);
}

void SceneBuffers::describe(const gl::VertexArray& array, const gl::Buffer& indices) const {
  glBindVertexArray(array.id());
  const auto attribute = [](GLuint location, GLint floats, const gl::Buffer& buffer) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer.id());
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(location);
  };
  attribute(0, 3, positions_);
  if (has_cutouts()) attribute(1, 2, uvs_);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices.id());
}

void SceneBuffers::bind_cutout(const Cutout& cutout, const gl::Program& program) const {
  alphas_.at({cutout.alpha.get(), cutout.wrap}).bind(cutout_unit);
  program.set("cutout_levels", glm::vec2(cutout.scale, cutout.cutoff));
}

void SceneBuffers::bind_cookie(const Light& light, const gl::Program& program) const {
  cookies_.at(light.cookie.get()).bind(cookie_unit);
  program.set("light_from_world", glm::transpose(light.world_from_light));
}

}  // namespace omnishadow
