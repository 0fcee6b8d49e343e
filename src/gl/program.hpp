#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "gl/gl.hpp"

namespace omnishadow::gl {

struct SourceFile {
  std::string name;  ///< For messages.
  std::string text;

  auto operator<=>(const SourceFile&) const = default;  // NOLINT(modernize-use-nullptr): misread.
};

/// One stage: a header that begins with `#version`, then files in order.
struct StageSource {
  GLenum stage = GL_VERTEX_SHADER;
  std::string header;
  std::vector<SourceFile> files;

  auto operator<=>(const StageSource&) const = default;  // NOLINT(modernize-use-nullptr): misread.
};

using ProgramSource = std::vector<StageSource>;

/// A linked program. Setting a uniform that it does not use does nothing.
class Program {
 public:
  /// Throws RenderError with the driver's log, its places given as FILE:LINE.
  explicit Program(const ProgramSource& source);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  void use() const { glUseProgram(id_); }

  // These need the program to be in use.
  void set(std::string_view name, int value) const;
  void set(std::string_view name, float value) const;
  void set(std::string_view name, glm::vec2 value) const;
  void set(std::string_view name, glm::vec3 value) const;
  void set(std::string_view name, const glm::mat3& value) const;
  void set(std::string_view name, std::span<const glm::vec3> values) const;
  void set(std::string_view name, std::span<const glm::mat4> values) const;

 private:
  GLint location(std::string_view name) const;

  GLuint id_;
  mutable std::map<std::string, GLint, std::less<>> locations_;
};

}  // namespace omnishadow::gl
