#include "gl/program.hpp"

#include <algorithm>
#include <cstdio>
#include <sstream>

#include <fmt/format.h>

#include "base/error.hpp"

namespace omnishadow::gl {
namespace {

/// The stage as one text whose lines count on from file to file. Source-string numbers would be neater, but
/// Mesa reports 0 for most errors whatever `#line` says.
std::string concatenated(const StageSource& source) {
  std::string text = source.header;
  for (const SourceFile& file : source.files) text += file.text + "\n";
  return text;
}

std::string place_of(const StageSource& source, std::ptrdiff_t line) {
  line -= std::ranges::count(source.header, '\n');
  for (const SourceFile& file : source.files) {
    const std::ptrdiff_t lines = std::ranges::count(file.text, '\n') + 1;
    if (line >= 1 && line <= lines) return fmt::format("{}:{}", file.name, line);
    line -= lines;
  }
  return "(generated header)";
}

/// Rewrites the places in a log, which drivers give as `0:12(3):`, `0(12) :` or `ERROR: 0:12:`.
std::string with_file_names(const std::string& log, const StageSource& source) {
  std::istringstream lines(log);
  std::string result;
  for (std::string line; std::getline(lines, line);) {
    for (const char* pattern : {"0:%d(%*d):%n", "0(%d) :%n", "ERROR: 0:%d:%n"}) {
      int number = 0;
      int length = 0;
      if (std::sscanf(line.c_str(), pattern, &number, &length) == 1 && length > 0) {
        line.replace(0, length, place_of(source, number) + ":");
        break;
      }
    }
    if (!line.empty()) result += "\n" + line;
  }
  return result;
}

std::string info_log(GLuint id, PFNGLGETSHADERINFOLOGPROC get) {
  std::string log(4096, '\0');
  GLsizei length = 0;
  get(id, static_cast<GLsizei>(log.size()), &length, log.data());
  log.resize(length);
  return log;
}

/// Attaches the compiled stage; returns what went wrong, if anything.
std::string attach_stage(GLuint program, const StageSource& source) {
  const GLuint shader = glCreateShader(source.stage);
  const std::string text = concatenated(source);
  const char* start = text.c_str();
  glShaderSource(shader, 1, &start, nullptr);
  glCompileShader(shader);
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::string failure;
  if (compiled == GL_FALSE) {
    failure = "a shader does not compile:" + with_file_names(info_log(shader, glGetShaderInfoLog), source);
  }
  glAttachShader(program, shader);
  glDeleteShader(shader);
  return failure;
}

/// Returns what went wrong, if anything.
std::string link_stages(GLuint program, const ProgramSource& source) {
  for (const StageSource& stage : source) {
    if (std::string failure = attach_stage(program, stage); !failure.empty()) return failure;
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked != GL_FALSE) return {};
  return fmt::format("the shaders of {} do not link:\n{}", source.back().files.back().name,
                     info_log(program, glGetProgramInfoLog));
}

}  // namespace

Program::Program(const ProgramSource& source) : id_(glCreateProgram()) {
  if (const std::string failure = link_stages(id_, source); !failure.empty()) {
    glDeleteProgram(id_);
    throw RenderError(failure);
  }
}

Program::~Program() { glDeleteProgram(id_); }

GLint Program::location(std::string_view name) const {
  auto found = locations_.find(name);
  if (found == locations_.end()) {
    const std::string key(name);
    found = locations_.emplace(key, glGetUniformLocation(id_, key.c_str())).first;
  }
  return found->second;
}

void Program::set(std::string_view name, int value) const { glUniform1i(location(name), value); }
void Program::set(std::string_view name, float value) const { glUniform1f(location(name), value); }
void Program::set(std::string_view name, glm::vec2 value) const { glUniform2fv(location(name), 1, &value.x); }
void Program::set(std::string_view name, glm::vec3 value) const { glUniform3fv(location(name), 1, &value.x); }

void Program::set(std::string_view name, const glm::mat3& value) const {
  glUniformMatrix3fv(location(name), 1, GL_FALSE, &value[0].x);
}

void Program::set(std::string_view name, std::span<const glm::vec3> values) const {
  glUniform3fv(location(name), static_cast<GLsizei>(values.size()), &values[0].x);
}

void Program::set(std::string_view name, std::span<const glm::mat4> values) const {
  glUniformMatrix4fv(location(name), static_cast<GLsizei>(values.size()), GL_FALSE, &values[0][0].x);
}

}  // namespace omnishadow::gl
