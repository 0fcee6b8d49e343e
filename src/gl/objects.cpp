#include "gl/objects.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "base/error.hpp"

namespace omnishadow::gl {

Texture::Texture(const TextureSettings& settings, std::span<const void* const> faces) : settings_(settings) {
  set_sampling(0, settings.linear, settings.compare);
  glTexParameteri(settings.target, GL_TEXTURE_MAX_LEVEL, 0);
  glTexParameteri(settings.target, GL_TEXTURE_WRAP_S, static_cast<GLint>(settings.wrap.x));
  glTexParameteri(settings.target, GL_TEXTURE_WRAP_T, static_cast<GLint>(settings.wrap.y));
  const bool cube = settings.target == GL_TEXTURE_CUBE_MAP;
  for (int face = 0; face < (cube ? 6 : 1); ++face) {
    glTexImage2D(cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D, 0,
                 static_cast<GLint>(settings.format.internal), settings.size.x, settings.size.y, 0,
                 settings.format.layout, settings.format.type, faces.empty() ? nullptr : faces[face]);
  }
}

void Texture::bind(int unit) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(settings_.target, id());
}

void Texture::set_sampling(int unit, bool linear, bool compare) const {
  bind(unit);
  glTexParameteri(settings_.target, GL_TEXTURE_MIN_FILTER, linear ? GL_LINEAR : GL_NEAREST);
  glTexParameteri(settings_.target, GL_TEXTURE_MAG_FILTER, linear ? GL_LINEAR : GL_NEAREST);
  glTexParameteri(settings_.target, GL_TEXTURE_COMPARE_MODE, compare ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
  glTexParameteri(settings_.target, GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL);
}

Framebuffer::Framebuffer(std::span<const Texture* const> attachments, int face) {
  glBindFramebuffer(GL_FRAMEBUFFER, object_.id());
  std::vector<GLenum> colors;
  for (const Texture* texture : attachments) {
    const TextureSettings& settings = texture->settings();
    size_ = settings.size;
    texel_bytes_ += settings.format.bytes;
    GLenum point =
        settings.format.layout == GL_DEPTH_STENCIL ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    if (settings.format.layout != GL_DEPTH_STENCIL && settings.format.layout != GL_DEPTH_COMPONENT) {
      point = colors.emplace_back(GL_COLOR_ATTACHMENT0 + colors.size());
    }
    if (settings.target == GL_TEXTURE_2D) {
      glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, texture->id(), 0);
    } else if (face == all_faces) {
      glFramebufferTexture(GL_FRAMEBUFFER, point, texture->id(), 0);
    } else {
      glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, texture->id(), 0);
    }
  }
  if (colors.empty()) colors.push_back(GL_NONE);
  glDrawBuffers(static_cast<GLsizei>(colors.size()), colors.data());
  glReadBuffer(colors.front());
  const GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
  if (status != GL_FRAMEBUFFER_COMPLETE) {
    throw RenderError(
        fmt::format("the driver cannot draw to a {}x{} target (status {:#x})", size_.x, size_.y, status));
  }
}

void Framebuffer::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, object_.id());
  glViewport(0, 0, size_.x, size_.y);
}

void Framebuffer::copy_depth(glm::ivec2 origin, glm::ivec2 size) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, object_.id());
  const glm::ivec2 end = origin + size;
  glBlitFramebuffer(0, 0, size.x, size.y, origin.x, origin.y, end.x, end.y, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
}

void Framebuffer::read(Format format, void* texels) const {
  bind();
  glReadPixels(0, 0, size_.x, size_.y, format.layout, format.type, texels);
}

void Framebuffer::read_rows(Format format, glm::ivec2 rows, std::span<std::byte> texels,
                            int row_length) const {
  // ES promises to read only four channels, and one format of the driver's choice.
  bind();
  GLint layout = 0;
  GLint type = 0;
  glGetIntegerv(GL_IMPLEMENTATION_COLOR_READ_FORMAT, &layout);
  glGetIntegerv(GL_IMPLEMENTATION_COLOR_READ_TYPE, &type);
  glPixelStorei(GL_PACK_ROW_LENGTH, row_length);
  if (static_cast<GLenum>(layout) == format.layout && static_cast<GLenum>(type) == format.type) {
    glReadPixels(0, rows.x, size_.x, rows.y, format.layout, format.type, texels.data());
  } else {
    const Format full = format.layout == GL_RED ? rgba8 : rgba32ui;
    const std::size_t count = static_cast<std::size_t>(row_length) * rows.y;
    std::vector<std::byte> wide(count * full.bytes);
    glReadPixels(0, rows.x, size_.x, rows.y, full.layout, full.type, wide.data());
    for (std::size_t at = 0; at < count; ++at)
      std::copy_n(&wide[at * full.bytes], format.bytes, &texels[at * format.bytes]);
  }
  glPixelStorei(GL_PACK_ROW_LENGTH, 0);
}

Image Framebuffer::read_grey() const {
  Image image = Image::filled(size_.x, size_.y);
  read_rows(r8, {0, size_.y}, std::as_writable_bytes(std::span(image.bytes)), size_.x);
  return image;
}

}  // namespace omnishadow::gl
