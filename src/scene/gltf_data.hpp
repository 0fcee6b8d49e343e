#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include <tiny_gltf.h>
#include <glm/mat3x2.hpp>

#include "base/error.hpp"
#include "scene/model.hpp"

/// Checked access to a parsed glTF file: tinygltf follows few of its indices, and checks none of its lengths.
/// Everything here throws InputError for a file that contradicts itself.
namespace omnishadow::gltf {

template <typename Item>
const Item& item(const std::vector<Item>& items, int index, std::string_view what) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
    throw InputError(fmt::format("it refers to {} {}, but has {}", what, index, items.size()));
  }
  return items[index];
}

/// The member of a JSON object or of a list of extensions; a null value where there is none.
const tinygltf::Value& member(const tinygltf::Value& object, const char* key);
const tinygltf::Value& member(const tinygltf::ExtensionMap& extensions, const char* key);

/// A number; an array's number; or `fallback` where the value is not that.
double number_or(const tinygltf::Value& value, double fallback);
double number_or(const tinygltf::Value& array, int index, double fallback);
int index_or(const tinygltf::Value& value, int fallback);

std::string_view bytes_of_view(const tinygltf::Model& file, int view);

/// An accessor's elements, whatever their stride and component type, sparse or not.
/// `Element` is `glm::vec2`, `glm::vec3`, `glm::vec4` or, for indices, `glm::uvec1`.
template <typename Element>
std::vector<Element> read_accessor(const tinygltf::Model& file, int accessor);

/// A material, with where its cutout's texture coordinates come from.
struct Surface {
  Material material;
  bool invisible = false;
  std::string uv_attribute;
  glm::dmat3x2 texture_from_uv{1};
};

/// Reads materials, and decodes only the images that their cutouts need, each once.
class Surfaces {
 public:
  Surfaces(const tinygltf::Model& file, std::filesystem::path folder)
      : file_(file), folder_(std::move(folder)) {}

  /// -1 is the default material.
  const Surface& of(int material);

 private:
  Surface read(const tinygltf::Material& source);
  void cut_out(Surface& surface, int texture_index, float scale, float cutoff);
  std::shared_ptr<const Image> alpha_of(int image);

  const tinygltf::Model& file_;
  std::filesystem::path folder_;
  std::map<int, Surface> surfaces_;
  std::map<int, std::shared_ptr<const Image>> alphas_;
};

}  // namespace omnishadow::gltf
