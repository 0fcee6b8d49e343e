#pragma once

#include <optional>

#include "gl/context.hpp"
#include "gl/objects.hpp"
#include "gl/program.hpp"
#include "shadow/layout.hpp"
#include "shadow/scan.hpp"
#include "shadow/tuning.hpp"

namespace omnishadow {

/// A technique's shadow textures, as targets and as the lookup's input.
class ShadowMaps {
 public:
  ShadowMaps(const Spec& spec, const MapLayout& layout, const FilterShape& filter,
             const gl::Features& features);

  /// Replaces the textures if they have another format.
  void allocate(Depth depth);

  const MapLayout& layout() const { return layout_; }

  /// Where `face` is drawn. Only a cube drawn in passes has a target for each face.
  const gl::Framebuffer& target(int page, int face) const;
  bool has_face_targets() const { return targets_a_page_ > 1; }

  /// Sets what the depth format's shader needs, in a program that is in use.
  static void set_encoding(const gl::Program& program, const Light& light, const LightPlan& plan);
  /// Binds a light's map, and sets what the storage's shader needs too.
  void bind(const gl::Program& program, const Light& light, const LightPlan& plan) const;
  /// Switches a page between plain reads and the lookup's.
  void set_readable(int page, bool readable) const;

  /// Sets some tiles of the bound target to the farthest depth.
  void clear_tiles(std::vector<Rect> tiles) const;
  void clear_all() const;
  /// Replaces a rectangle of a page of 16-bit depth.
  void write(int page, const Rect& area, DepthRows rows) const;

  /// Fills every page with the nearest depth, which shadows everything.
  void spoil() const;

 private:
  MapLayout layout_;
  bool linear_;
  bool llvmpipe_;
  std::optional<Depth> depth_;
  int targets_a_page_;
  std::vector<gl::Texture> pages_;
  std::optional<gl::Texture> depth_buffer_;  ///< Colour formats only; all pages share it.
  std::optional<gl::Texture> indirection_;
  std::vector<gl::Framebuffer> targets_;
  std::optional<gl::Texture> blank_;  ///< A strip of the farthest depth; see clear_tiles.
  std::optional<gl::Framebuffer> blank_target_;
};

}  // namespace omnishadow
