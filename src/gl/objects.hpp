#pragma once

#include <span>
#include <utility>

#include <glm/vec2.hpp>

#include "gl/gl.hpp"
#include "image/image.hpp"

namespace omnishadow::gl {

/// The move-only owner of a GL object that has a glGen and a glDelete function.
template <auto* generate, auto* destroy>
class Object {
 public:
  Object() { (*generate)(1, &id_); }
  ~Object() { (*destroy)(1, &id_); }
  Object(Object&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }

  GLuint id() const { return id_; }

 private:
  GLuint id_ = 0;
};

using Buffer = Object<&glGenBuffers, &glDeleteBuffers>;
using Query = Object<&glGenQueries, &glDeleteQueries>;
using VertexArray = Object<&glGenVertexArrays, &glDeleteVertexArrays>;

/// Binds `buffer` to `target` and replaces its content.
template <class Items>
void upload(GLenum target, const Buffer& buffer, const Items& items, GLenum usage = GL_STATIC_DRAW) {
  const auto bytes = std::as_bytes(std::span(items));
  glBindBuffer(target, buffer.id());
  glBufferData(target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), usage);
}

struct Format {
  GLenum internal;
  GLenum layout;
  GLenum type;
  int bytes;  ///< For each texel.
};

constexpr Format r8{GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1};
constexpr Format r32f{GL_R32F, GL_RED, GL_FLOAT, 4};
constexpr Format rg32ui{GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, 8};
constexpr Format rgba32ui{GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16};
constexpr Format srgb8{GL_SRGB8, GL_RGB, GL_UNSIGNED_BYTE, 3};
constexpr Format rgba8{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4};
constexpr Format rgb10{GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, 4};
constexpr Format depth16{GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, 2};
constexpr Format depth24{GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, 4};
constexpr Format depth32f{GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 4};
constexpr Format depth24_stencil{GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, 4};

struct TextureSettings {
  GLenum target = GL_TEXTURE_2D;  ///< Or GL_TEXTURE_CUBE_MAP.
  Format format = rgba8;
  glm::ivec2 size{1};
  bool linear = false;
  bool compare = false;  ///< For a shadow sampler: lit where the reference is at most the stored depth.
  glm::uvec2 wrap{GL_CLAMP_TO_EDGE};
};

/// A texture of one level.
class Texture {
 public:
  /// `faces` points at the texels of each face, or is empty to leave them undefined.
  explicit Texture(const TextureSettings& settings, std::span<const void* const> faces = {});

  void bind(int unit) const;
  /// Binds it to `unit` and changes how it is read.
  void set_sampling(int unit, bool linear, bool compare) const;

  GLuint id() const { return object_.id(); }
  const TextureSettings& settings() const { return settings_; }

 private:
  Object<&glGenTextures, &glDeleteTextures> object_;
  TextureSettings settings_;
};

class Framebuffer {
 public:
  static constexpr int all_faces = -1;

  /// Of a cube map, `face` is attached, or all as layers. Throws RenderError if the driver cannot draw to it.
  Framebuffer(std::span<const Texture* const> attachments, int face = all_faces);
  Framebuffer(std::initializer_list<const Texture*> attachments, int face = all_faces)
      : Framebuffer(std::span(attachments.begin(), attachments.size()), face) {}

  /// Binds it for drawing and reading, with the viewport over all of it.
  void bind() const;
  /// Copies depth from its origin to a rectangle of the target that is bound for drawing.
  void copy_depth(glm::ivec2 origin, glm::ivec2 size) const;
  /// Binds it and reads its first colour target, from row 0.
  void read(Format format, void* texels) const;
  /// The same for some `rows` of r8 or rg32ui, the first and their count, into rows of `row_length` texels.
  void read_rows(Format format, glm::ivec2 rows, std::span<std::byte> texels, int row_length) const;
  /// The same for r8.
  Image read_grey() const;

  /// Over all attachments of one layer.
  int texel_bytes() const { return texel_bytes_; }
  glm::ivec2 size() const { return size_; }

 private:
  Object<&glGenFramebuffers, &glDeleteFramebuffers> object_;
  glm::ivec2 size_{};
  int texel_bytes_ = 0;
};

}  // namespace omnishadow::gl
