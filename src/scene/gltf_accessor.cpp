#include <cstring>
#include <limits>

#include <glm/gtc/vec1.hpp>

#include "base/limits.hpp"
#include "scene/gltf_data.hpp"

namespace omnishadow::gltf {
namespace {

const tinygltf::Value no_value;

struct Run {
  int view = -1;
  std::size_t offset = 0;
  std::size_t count = 0;
  int component_type = 0;
  bool normalized = false;
};

template <typename Stored, typename Element>
std::vector<Element> read_stored(const tinygltf::Model& file, const Run& run) {
  using Number = Element::value_type;
  const std::string_view bytes = bytes_of_view(file, run.view);
  constexpr std::size_t size = sizeof(Stored) * Element::length();
  const std::size_t stride = std::max(file.bufferViews[run.view].byteStride, size);
  if (run.count > 0 &&
      (run.offset > bytes.size() || (run.count - 1) * stride + size > bytes.size() - run.offset)) {
    throw InputError(fmt::format("an accessor runs past the end of buffer view {}", run.view));
  }
  std::vector<Element> elements(run.count);
  for (std::size_t i = 0; i < run.count; ++i) {
    glm::vec<Element::length(), Stored> stored;
    std::memcpy(&stored, bytes.data() + run.offset + i * stride, size);
    elements[i] = Element(stored);
  }
  if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
    constexpr auto one = static_cast<Number>(std::numeric_limits<Stored>::max());
    if (run.normalized) {
      for (Element& element : elements) element = glm::max(element / one, Number{-1});
    }
  }
  return elements;
}

template <typename Element>
std::vector<Element> read_run(const tinygltf::Model& file, const Run& run) {
  if (run.count > 3 * limits::triangles) {
    throw InputError(fmt::format("an accessor of {} elements is past the limit of {} triangles", run.count,
                                 limits::triangles));
  }
  if (run.view < 0) return std::vector<Element>(run.count, Element(0));
  if (run.component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE)
    return read_stored<std::uint8_t, Element>(file, run);
  if (run.component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT)
    return read_stored<std::uint16_t, Element>(file, run);
  if constexpr (std::is_integral_v<typename Element::value_type>) {
    if (run.component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT)
      return read_stored<std::uint32_t, Element>(file, run);
  } else {
    if (run.component_type == TINYGLTF_COMPONENT_TYPE_BYTE)
      return read_stored<std::int8_t, Element>(file, run);
    if (run.component_type == TINYGLTF_COMPONENT_TYPE_SHORT)
      return read_stored<std::int16_t, Element>(file, run);
    if (run.component_type == TINYGLTF_COMPONENT_TYPE_FLOAT) return read_stored<float, Element>(file, run);
  }
  throw InputError(
      fmt::format("an accessor has component type {}, which does not suit its use", run.component_type));
}

}  // namespace

const tinygltf::Value& member(const tinygltf::Value& object, const char* key) {
  return object.IsObject() ? object.Get(key) : no_value;
}

const tinygltf::Value& member(const tinygltf::ExtensionMap& extensions, const char* key) {
  const auto found = extensions.find(key);
  return found == extensions.end() ? no_value : found->second;
}

double number_or(const tinygltf::Value& value, double fallback) {
  return value.IsNumber() ? value.GetNumberAsDouble() : fallback;
}

double number_or(const tinygltf::Value& array, int index, double fallback) {
  return array.IsArray() ? number_or(array.Get(index), fallback) : fallback;
}

int index_or(const tinygltf::Value& value, int fallback) {
  return value.IsInt() ? value.Get<int>() : fallback;
}

std::string_view bytes_of_view(const tinygltf::Model& file, int view) {
  const tinygltf::BufferView& range = item(file.bufferViews, view, "buffer view");
  const std::vector<unsigned char>& data = item(file.buffers, range.buffer, "buffer").data;
  if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset) {
    throw InputError(fmt::format("buffer view {} runs past the end of its buffer", view));
  }
  return {reinterpret_cast<const char*>(data.data()) + range.byteOffset, range.byteLength};
}

template <typename Element>
std::vector<Element> read_accessor(const tinygltf::Model& file, int accessor) {
  const tinygltf::Accessor& source = item(file.accessors, accessor, "accessor");
  if (tinygltf::GetNumComponentsInType(source.type) != Element::length()) {
    throw InputError(fmt::format("accessor {} should have {} components", accessor, Element::length()));
  }
  std::vector<Element> elements = read_run<Element>(
      file, {source.bufferView, source.byteOffset, source.count, source.componentType, source.normalized});
  if (!source.sparse.isSparse) return elements;

  const auto& [count, is_sparse, where, what] = source.sparse;
  const auto size = [](int number) { return static_cast<std::size_t>(number); };
  const auto indices = read_run<glm::uvec1>(
      file, {where.bufferView, size(where.byteOffset), size(count), where.componentType});
  const auto values = read_run<Element>(
      file, {what.bufferView, size(what.byteOffset), size(count), source.componentType, source.normalized});
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (indices[i].x >= elements.size()) {
      throw InputError(fmt::format("sparse accessor {} sets an element past its end", accessor));
    }
    elements[indices[i].x] = values[i];
  }
  return elements;
}

template std::vector<glm::uvec1> read_accessor(const tinygltf::Model&, int);
template std::vector<glm::vec2> read_accessor(const tinygltf::Model&, int);
template std::vector<glm::vec3> read_accessor(const tinygltf::Model&, int);
template std::vector<glm::vec4> read_accessor(const tinygltf::Model&, int);

}  // namespace omnishadow::gltf
