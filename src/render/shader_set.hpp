#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "gl/program.hpp"
#include "result/driver.hpp"

namespace omnishadow {

/// The files of shaders/: the built-in ones, or an edited copy.
class ShaderSet {
 public:
  /// An empty `folder` means the built-in files. Throws InputError if it lacks one.
  explicit ShaderSet(const std::filesystem::path& folder);

  /// `name` is relative to shaders/.
  const gl::SourceFile& file(const std::string& name) const { return files_.at(name); }
  /// Whether a file whose name starts with `prefix` differs from the built-in one.
  bool edits(std::string_view prefix) const;
  const ShaderOrigin& origin() const { return origin_; }

 private:
  std::map<std::string, gl::SourceFile> files_;
  ShaderOrigin origin_;
};

/// Reads a GLSL file, however an editor saved it. Throws InputError.
gl::SourceFile read_shader(const std::filesystem::path& path);

}  // namespace omnishadow
