#pragma once

#include <map>

#include "gl/objects.hpp"
#include "gl/program.hpp"
#include "scene/scene.hpp"

namespace omnishadow {

/// A scene's vertices, triangles and textures in GL's memory.
class SceneBuffers {
 public:
  explicit SceneBuffers(const Scene& scene);

  /// Makes `array` draw the scene's vertices by the triangles in `indices`.
  void describe(const gl::VertexArray& array, const gl::Buffer& indices) const;
  /// Binds the array that draws the scene's own triangles.
  void bind() const { glBindVertexArray(array_.id()); }

  bool has_cutouts() const { return !alphas_.empty(); }
  /// Each binds the texture and sets its uniforms in `program`, which is in use.
  void bind_cutout(const Cutout& cutout, const gl::Program& program) const;
  void bind_cookie(const Light& light, const gl::Program& program) const;

 private:
  gl::Buffer positions_;
  gl::Buffer uvs_;
  gl::Buffer triangles_;
  gl::VertexArray array_;
  std::map<std::pair<const Image*, std::array<Wrap, 2>>, gl::Texture> alphas_;
  std::map<const Cookie*, gl::Texture> cookies_;
};

}  // namespace omnishadow
