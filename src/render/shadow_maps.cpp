#include "render/shadow_maps.hpp"

#include "render/commands.hpp"
#include "render/recipes.hpp"

namespace omnishadow {
namespace {

/// See lookup/indirection.glsl.
gl::Texture indirection_cube() {
  std::array<glm::u8vec4, 6> codes{};
  std::array<const void*, 6> faces{};
  for (int face = 0; face < 6; ++face) {
    codes[face] = 255 * glm::ivec4(face / 2 == 0, face / 2 == 1, face % 2, 1);
    faces[face] = &codes[face];
  }
  return gl::Texture({.target = GL_TEXTURE_CUBE_MAP}, faces);
}

}  // namespace

ShadowMaps::ShadowMaps(const Spec& spec, const MapLayout& layout, const FilterShape& filter,
                       const gl::Features& features)
    : layout_(layout),
      linear_(!filter.nearest && features.hardware_pcf),
      llvmpipe_(features.llvmpipe),
      targets_a_page_(layout.cube && spec.submit == Submit::passes ? 6 : 1) {
  if (spec.lookup == Lookup::indirection) indirection_ = indirection_cube();
  allocate(spec.depth == Depth::automatic ? Depth::d16 : spec.depth);
}

void ShadowMaps::allocate(Depth depth) {
  if (layout_.pages == 0 || std::exchange(depth_, depth) == depth) return;
  constexpr std::array formats{gl::rgba8, gl::r32f, gl::depth16, gl::depth24, gl::depth32f, gl::depth16};
  const gl::Format format = formats[static_cast<int>(depth)];
  const bool native = is_native(depth);
  const GLenum kind = layout_.cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
  targets_.clear();
  pages_.clear();
  if (!native) {
    depth_buffer_.emplace(
        gl::TextureSettings{has_face_targets() ? GL_TEXTURE_2D : kind, gl::depth24, layout_.page_size});
  } else if (llvmpipe_) {
    blank_target_.emplace(
        {&blank_.emplace(gl::TextureSettings{.format = format, .size = {layout_.page_size.x, 32}})});
    clear_all();
  }
  for (int page = 0; page < layout_.pages; ++page) {
    std::vector<const gl::Texture*> attachments{&pages_.emplace_back(
        gl::TextureSettings{kind, format, layout_.page_size, native && linear_, native})};
    if (depth_buffer_) attachments.push_back(&*depth_buffer_);
    for (int face = 0; face < targets_a_page_; ++face) {
      targets_.emplace_back(attachments, has_face_targets() ? face : gl::Framebuffer::all_faces);
    }
  }
}

const gl::Framebuffer& ShadowMaps::target(int page, int face) const {
  return targets_[page * targets_a_page_ + face % targets_a_page_];
}

void ShadowMaps::set_encoding(const gl::Program& program, const Light& light, const LightPlan& plan) {
  program.set("near", plan.near);
  program.set("shadow_range", 1.01F * light.range);  // A receiver at the very limit still compares as nearer.
}

void ShadowMaps::bind(const gl::Program& program, const Light& light, const LightPlan& plan) const {
  pages_[plan.page].bind(shadow_unit);
  if (indirection_) indirection_->bind(indirection_unit);
  set_encoding(program, light, plan);
  program.set("map_texel", 1.F / glm::vec2(layout_.page_size));
  std::array<glm::vec3, 6> tiles{};
  for (int index = 0; index < 6; ++index) {
    const FacePlan& face = plan.faces[index];
    tiles[index] = {glm::vec2(face.tile.origin) - face.corner * face.density, face.density};
  }
  program.set("tiles", tiles);
}

void ShadowMaps::set_readable(int page, bool readable) const {
  const gl::TextureSettings& usual = pages_[page].settings();
  pages_[page].set_sampling(shadow_unit, usual.linear && !readable, usual.compare && !readable);
}

void ShadowMaps::clear_all() const { clear_target(depth_buffer_ ? std::optional(1.F) : std::nullopt, 1.F); }

void ShadowMaps::clear_tiles(std::vector<Rect> tiles) const {
  const Enabled scissor(GL_SCISSOR_TEST, !blank_target_);
  for (const Rect& area : join_tiles(std::move(tiles))) {
    if (!blank_target_) {
      set_scissor(area);
      clear_all();
      continue;
    }
    // llvmpipe clears under a scissor by shading a quad, but copies depth at the speed of memory.
    const int strip = blank_target_->size().y;
    for (int y = 0; y < area.size.y; y += strip) {
      blank_target_->copy_depth(area.origin + glm::ivec2(0, y),
                                {area.size.x, std::min(strip, area.size.y - y)});
    }
  }
}

void ShadowMaps::write(int page, const Rect& area, DepthRows rows) const {
  pages_[page].bind(shadow_unit);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, rows.stride);
  glTexSubImage2D(GL_TEXTURE_2D, 0, area.origin.x, area.origin.y, area.size.x, area.size.y,
                  gl::depth16.layout, gl::depth16.type, rows.texels);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void ShadowMaps::spoil() const {
  for (const gl::Framebuffer& target : targets_) {
    target.bind();
    clear_target(0.F, 0.F);
  }
}

}  // namespace omnishadow
