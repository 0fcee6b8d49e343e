#pragma once

#include "gl/context.hpp"
#include "render/shader_set.hpp"
#include "shadow/tuning.hpp"

namespace omnishadow {

/// The texture unit of each sampler.
enum Unit : int { shadow_unit, indirection_unit, cookie_unit, cutout_unit, gbuffer_unit };

/// Each sampler's name in the shaders, in the order of Unit.
inline constexpr std::array sampler_names{"shadow_map", "indirection", "cookie", "cutout_alpha", "gbuffer"};

enum class Output { mask, color };

/// A program that meets surfaces with one light.
struct ReceiverVariant {
  Output output = Output::mask;
  bool shadows = false;
  bool cookie = false;

  auto operator<=>(const ReceiverVariant&) const = default;  // NOLINT(modernize-use-nullptr): misread.
};

/// Which files and defines make each program of a technique.
class Recipes {
 public:
  /// Throws InputError if the spec's filter file cannot be used.
  Recipes(const ShaderSet& shaders, const gl::Features& features, const Spec& spec);

  const FilterShape& filter_shape() const { return filter_shape_; }
  /// Covers a user's filter too.
  ShaderOrigin origin() const;
  /// Whether each tap is four fetches.
  bool blends_by_hand() const;

  gl::ProgramSource gbuffer(bool cutout) const;
  gl::ProgramSource caster(bool cutout) const;
  gl::ProgramSource receiver(const ReceiverVariant& variant, bool cutout) const;
  gl::ProgramSource preview() const;

 private:
  using Words = std::vector<std::string>;

  gl::StageSource stage(GLenum kind, const Words& defines, const Words& files,
                        const Words& extensions = {}) const;
  std::string depth_file() const;
  Words lookup_files() const;

  const ShaderSet& shaders_;
  gl::Features features_;
  Spec spec_;
  gl::SourceFile filter_;
  FilterShape filter_shape_;
};

}  // namespace omnishadow
