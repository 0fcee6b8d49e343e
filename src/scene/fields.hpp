#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <toml++/toml.h>
#include <glm/vec3.hpp>

namespace omnishadow {

/// One TOML value. Each way of reading it throws InputError, with the file, the line and the key, if it is
/// not that kind of value.
class Field {
 public:
  /// `key` is its dotted name, such as `light.range`. The node and the path must outlive it.
  Field(const toml::node& node, std::string key, const std::filesystem::path& file)
      : node_(&node), key_(std::move(key)), file_(&file) {}

  /// A finite number, whole or not.
  double number() const;
  double positive() const;
  double between(double low, double high) const;
  /// A whole number; `512.0` is one.
  int whole(int low, int high) const;
  bool flag() const;
  std::string text() const;
  /// One of `choices`; `what` is the kind of word.
  std::string word(std::string_view what, const std::vector<std::string>& choices) const;
  /// A file, named relative to the scene file.
  std::filesystem::path path() const;
  glm::dvec3 vector() const;
  /// A vector, or one number for all three.
  glm::dvec3 vector_or_number() const;
  /// Linear `[r, g, b]`, one number for a grey, or sRGB `"#rrggbb"`. No component may pass `most`.
  glm::vec3 color(double most) const;
  /// One colour, or a list of them.
  std::vector<glm::vec3> colors(double most) const;

  /// An array's elements. Any other value stands for an array of one.
  std::vector<Field> list() const;

  /// Requires a table that has no key but these.
  void allow(const std::vector<std::string>& keys) const;
  std::optional<Field> find(std::string_view key) const;
  Field require(std::string_view key) const;

  /// `file:line`.
  std::string place() const;
  [[noreturn]] void fail(std::string_view message) const;
  /// Fails with "KEY must be WANTED, got VALUE".
  [[noreturn]] void refuse(std::string_view wanted) const;

 private:
  const toml::table& table() const;
  std::string key_of(std::string_view member) const;

  const toml::node* node_;
  std::string key_;
  const std::filesystem::path* file_;
};

/// Parses TOML text. Throws InputError with the file and line.
toml::table parse_toml(std::string_view text, const std::filesystem::path& file);

/// Throws InputError unless the file exists, giving the nearest name in its folder.
void require_file(const std::filesystem::path& file);

}  // namespace omnishadow
